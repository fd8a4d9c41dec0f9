"""Prints how the weights in the package do on the validation deals."""

from deal_agent.reader.embedding import Embedder, EmbeddingModel, load_embedder, load_matcher
from deal_agent.reader.encoder import Encoder, assemble_encoder
from deal_agent.reader.inference import InferenceModel, load_inference
from deal_agent.reader.linking import LearnedLinker
from deal_agent.reader.local import LocalReader
from deal_agent.reader.orders.model import OrderModel
from deal_agent.reader.scoring import BasicModel
from deal_agent.training.corpus import load_deals
from deal_agent.training.measure import measure, read_deals
from deal_agent.training.measure_facts import measure_facts, measure_needs
from deal_agent.training.measure_orders import measure_orders
from deal_agent.training.measure_terms import measure_terms
from deal_agent.training.needs import load_needs
from deal_agent.training.order_examples import load_orders
from deal_agent.training.term_examples import load_labelled
from deal_agent.workspace import Workspace


def report() -> None:
    deals = load_deals("validation")
    for reader in readers():
        read = read_deals(reader, deals)
        print(f"{reader.name}, on {len(deals)} validation deals")
        print(measure_terms(reader, load_labelled("validation")))
        model = inference_model() if reader.embedder else None
        linker = LearnedLinker(inference_model) if model else LearnedLinker()
        print(measure(read, linker))
        print(measure_facts(read, linker, reader.embedder, model))
        print(measure_needs(load_needs("validation"), reader.embedder, model), end="\n\n")
    with Workspace.in_memory() as workspace:
        for name, hearer in (("default", workspace.order_reader), ("basic", OrderModel())):
            print(f"The {name} order reader.", measure_orders(hearer, load_orders("validation")))


def readers() -> list[LocalReader]:
    return [LocalReader(Encoder(assemble_encoder()), tuned_matcher()), LocalReader(BasicModel())]


def inference_model() -> InferenceModel:
    if model := load_inference():
        return model
    raise SystemExit("The inference model could not be downloaded. Connect to the Hugging Face hub.")


def general_embedder() -> EmbeddingModel:
    if embedder := load_embedder():
        return embedder
    raise SystemExit("The embedding model could not be downloaded. Connect to the Hugging Face hub.")


def tuned_matcher() -> Embedder:
    if matcher := load_matcher():
        return matcher
    raise SystemExit("The embedding model could not be downloaded. Connect to the Hugging Face hub.")
