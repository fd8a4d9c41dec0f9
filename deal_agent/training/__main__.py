"""Trains the local models from `data/`, in place, then measures them on the validation deals."""

import argparse
import logging

from deal_agent.training.report import report
from deal_agent.training.trial import trial

STEPS = (
    "words",
    "graphs",
    "drill",
    "encoder",
    "polish",
    "matcher",
    "heads",
    "inference",
    "facts",
    "terms",
    "subjects",
    "prices",
    "orders",
    "calibration",
    "linker",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m deal_agent.training", description=__doc__)
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS, help="run only these")
    parser.add_argument("--measure", action="store_true", help="only measure the weights in the package")
    parser.add_argument("--trial", action="store_true", help="run every step on a little data, in a copy")
    options = parser.parse_args()
    if options.trial:
        raise SystemExit(trial())
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    if not options.measure:
        from deal_agent.training import steps  # Measuring needs no torch.

        for step in (each for each in STEPS if each in options.steps):
            logging.info("Step: %s", step)
            getattr(steps, step)()
    report()


if __name__ == "__main__":
    main()
