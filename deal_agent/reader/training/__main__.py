"""Trains every model of the local reader from `data/`, then measures them on the held-out deals."""

import argparse
import logging

from deal_agent.reader.assembly import assembled
from deal_agent.reader.embedding import Embedder, load_embedder
from deal_agent.reader.encoder import Encoder
from deal_agent.reader.linking import LearnedLinker
from deal_agent.reader.local import LocalReader
from deal_agent.reader.scoring import BasicModel
from deal_agent.reader.training.corpus import load_coarse, load_deals
from deal_agent.reader.training.measure import measure, read_deals


def train() -> None:
    # Imported here so that measuring needs no torch.
    from deal_agent.reader.training.calibrate import calibrate
    from deal_agent.reader.training.export import export_graph
    from deal_agent.reader.training.fit_encoder import fit_encoder
    from deal_agent.reader.training.fit_lexicon import fit_lexicon
    from deal_agent.reader.training.fit_linker import fit_linker, fit_topics, labelled_remarks
    from deal_agent.reader.training.fit_ngrams import fit_ngrams

    deals = [deal for deal in load_deals() if not deal.held_out]
    everything = deals + load_coarse()
    fit_lexicon(everything)
    fit_ngrams(everything)
    fit_topics(everything, _embedder())
    fit_linker([labelled_remarks(deal, _embedder()) for deal in deals])
    fit_encoder(everything)
    export_graph()
    held_out = [deal for deal in load_deals() if deal.held_out]
    for reader in _readers():
        calibrate(reader.model, held_out)


def report() -> None:
    held_out = [deal for deal in load_deals() if deal.held_out]
    for reader in _readers():
        print(f"{reader.name}, on {len(held_out)} held-out deals")
        print(measure(read_deals(reader, held_out), LearnedLinker()), end="\n\n")


def _embedder() -> Embedder:
    if embedder := load_embedder():
        return embedder
    raise SystemExit("The embedding model could not be downloaded. Connect to the Hugging Face hub.")


def _readers() -> list[LocalReader]:
    encoder = Encoder(assembled(models=None, progress=None))
    return [LocalReader(encoder, _embedder()), LocalReader(BasicModel())]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m deal_agent.reader.training", description=__doc__)
    parser.add_argument("--measure", action="store_true", help="only measure the weights in the package")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    if not parser.parse_args().measure:
        train()
    report()
