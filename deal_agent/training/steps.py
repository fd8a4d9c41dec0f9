"""The steps of training, in order, and the data that each one learns from."""

from functools import cache

from deal_agent.reader.base import MINILM, ROBERTA
from deal_agent.reader.deberta import DEBERTA, deberta_tensors
from deal_agent.reader.encoder import Encoder, assemble_encoder
from deal_agent.reader.subjects import SUBJECTS
from deal_agent.training.calibrate import calibrate
from deal_agent.training.corpus import Deal, load_coarse, load_deals
from deal_agent.training.export import DebertaGraph, export_graph
from deal_agent.training.fit_encoder import drill_encoder, fit_encoder, polish_encoder
from deal_agent.training.fit_heads import fit_encoder_heads, fit_word_heads
from deal_agent.training.fit_inference import fit_inference
from deal_agent.training.fit_lexicon import fit_lexicon
from deal_agent.training.fit_linker import fit_link_opinions, fit_linker, fit_topics
from deal_agent.training.fit_matcher import fit_matcher
from deal_agent.training.fit_ngrams import fit_ngrams
from deal_agent.training.fit_orders import fit_orders
from deal_agent.training.fit_prices import fit_prices
from deal_agent.training.fit_ranker import fit_ranker
from deal_agent.training.fit_subjects import fit_subjects
from deal_agent.training.fit_terms import fit_terms
from deal_agent.training.link_examples import as_labelled
from deal_agent.training.measure import read_deals
from deal_agent.training.needs import load_needs
from deal_agent.training.order_examples import load_orders
from deal_agent.training.price_examples import load_price_examples
from deal_agent.training.report import general_embedder, inference_model, readers, tuned_matcher
from deal_agent.training.sheets import load_sheets
from deal_agent.training.term_examples import load_labelled


def words() -> None:
    speech = load_deals("deals") + _drills()
    fit_lexicon(speech)
    fit_ngrams(speech)
    fit_word_heads(load_deals("deals") + load_deals("drills"), load_deals("untidy"))


def graphs() -> None:
    export_graph(ROBERTA)
    export_graph(MINILM)
    export_graph(DEBERTA, DebertaGraph, deberta_tensors)


def drill() -> None:
    drill_encoder(_drills())


def encoder() -> None:
    fit_encoder(load_deals("deals"), _drills())


def polish() -> None:
    polish_encoder(2 * load_deals("brisk") + load_deals("untidy"), load_deals("deals"), _drills())


def matcher() -> None:
    # Never on `deals`, so that the linker and the ranker, which learn from those, see its real errors.
    fit_matcher(load_sheets() + load_deals("drills"))


def heads() -> None:
    deals = _some_deals() + load_deals("brisk") + load_deals("untidy")
    fit_encoder_heads(deals, Encoder(assemble_encoder()))
    fit_topics(load_deals("deals") + load_deals("drills"), tuned_matcher())


def inference() -> None:
    fit_inference(load_needs("training"), load_sheets(), _with_facts(), tuned_matcher(), inference_model())


def facts() -> None:
    fit_ranker(_with_facts(), tuned_matcher(), inference_model())


def terms() -> None:
    fit_terms(load_labelled("training"), Encoder(assemble_encoder()).states)


def subjects() -> None:
    embedder = general_embedder()
    fit_subjects("qualifying", SUBJECTS, load_deals("deals"), embedder, seller=False)
    fit_subjects("concessions", ["concession"], load_deals("deals"), embedder, seller=True)


def prices() -> None:
    fit_prices(load_price_examples())


def orders() -> None:
    fit_orders(load_orders("training"), load_deals("deals"), cache(general_embedder().of_words))


def calibration() -> None:
    for reader in readers():
        calibrate(reader.model, load_deals("validation"))


def linker() -> None:
    # No other model learns from `unseen`, so the readers' errors there are the real ones.
    full, basic = readers()
    unseen, untidy = load_deals("unseen"), load_deals("untidy")
    found = read_deals(full, unseen)
    labelled = [as_labelled(deal, full) for deal in unseen[::3] + load_deals("brisk")]
    fit_linker(found + read_deals(full, untidy) + labelled + read_deals(basic, unseen + untidy))
    fit_link_opinions(found, inference_model())


def _some_deals() -> list[Deal]:
    """All of them would outweigh the rest, and their concerns seldom return without saying so."""
    return load_deals("deals")[::3]


def _with_facts() -> list[Deal]:
    return [deal for deal in load_deals("deals") if deal.facts]


def _drills() -> list[Deal]:
    return load_deals("drills") + load_coarse()
