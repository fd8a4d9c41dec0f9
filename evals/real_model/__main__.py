"""Scores a real model beside the local tier, and fails if a wrong quote or invented figure gets through."""

import argparse
import json
from pathlib import Path

from deal_agent.config import Config
from deal_agent.workspace import Workspace
from evals.keys import BUNDLED, KeyedDeal, load_folder
from evals.loopback import LoopbackProvider
from evals.real_model.recording import Recording
from evals.real_model.server import on_demand
from evals.real_model.study import Figures, draft, first_calls, read_calls, read_prices
from evals.totals import Case, load_cases
from routing import Policy


def run(
    name: str, model: Recording, deal: KeyedDeal, prices: Case, policy: Policy, *, drafting: bool = True
) -> dict[str, Figures]:
    with LoopbackProvider(model) as relay:
        cheap = {"provider": "llamacpp", "model": name, "base_url": f"{relay.url}/v1", "timeout": 3600}
        with (
            Workspace.in_memory(Config.model_validate({"models": {"cheap": cheap}})) as lender,
            lender.scratch(today=deal.today, metered=True) as selling,
            lender.scratch(today=deal.today, metered=True) as pricing,
        ):
            return {
                "prices": read_prices(pricing, prices, model, policy),
                "calls": read_calls(selling, deal, model, policy),
                "proposal": draft(selling, deal, model, policy) if drafting else {},
            }


def main() -> None:
    cases = {case.name: case for case in load_cases()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "environment", type=Path, help="A virtual environment with llama-cpp-python's server."
    )
    parser.add_argument("model", help="Its name on the Hugging Face hub.")
    parser.add_argument(
        "--deal", type=Path, default=BUNDLED / "tamarack-schools", help="A keyed deal's folder."
    )
    parser.add_argument("--calls", type=int, default=3, help="How many of its calls to read.")
    parser.add_argument("--prices", choices=cases, default="pr-retainer", help="A case of the totals study.")
    parser.add_argument("--no-proposal", action="store_true", help="Only read the calls and the prices.")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    name, prices = arguments.model, cases[arguments.prices]
    deal = first_calls(load_folder(arguments.deal)[0], arguments.calls)
    with on_demand(arguments.environment, name, arguments.threads) as ask:
        model = Recording(arguments.environment / "answers", ask)
        hosted, local = (
            run(name, model, deal, prices, policy, drafting=not arguments.no_proposal)
            for policy in ("balanced", "offline")
        )
    print(json.dumps({name: hosted, "local": local}, indent=2))
    if hosted["calls"]["wrong_quotes_stored"] or hosted["proposal"].get("invented_terms_used"):
        raise SystemExit("Something that the model made up got through.")


if __name__ == "__main__":
    main()
