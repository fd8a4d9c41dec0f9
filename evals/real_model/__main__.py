"""Runs the demo deal on a real model, and fails if a wrong quote or an invented figure gets through."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from pydantic_ai.messages import ModelResponse
from pydantic_ai.models.openai import OpenAIChatModel

import deal_agent
from deal_agent.config import Config
from deal_agent.demo import DEAL
from deal_agent.facts.sheets import add_sheets
from deal_agent.ingest import IngestOptions, ingest
from deal_agent.proposal import propose
from deal_agent.workspace import Workspace
from evals.real_model.audit import Sources, appears_in, own_sentences, quotes_in
from evals.real_model.server import serve
from memory import Call

_DEMO = Path(deal_agent.__file__).parent / "demo"
_SHEET = _DEMO / "product-sheet.md"
_SELLER = "Dana Whitlock"


@contextmanager
def _overheard() -> Iterator[list[str]]:
    """The model's answers as they arrive, before any check."""
    answers: list[str] = []
    request = OpenAIChatModel.request

    async def listening(*arguments: Any) -> ModelResponse:
        response = await request(*arguments)
        answers.append(response.text or "")
        print(f"{response.usage.output_tokens} tokens: {answers[-1][:300]!r}", file=sys.stderr)
        return response

    with patch.object(OpenAIChatModel, "request", listening):
        yield answers


def _speech(calls: list[Call], side: str) -> str:
    return " ".join(
        turn.text for call in calls for index, turn in enumerate(call.turns) if call.side_of(index) == side
    )


def run(workspace: Workspace, files: list[Path]) -> dict[str, Any]:
    add_sheets(workspace, [_SHEET])
    with _overheard() as extractions:
        ingested = ingest(workspace, DEAL, files, IngestOptions(sellers=[_SELLER]))
    with _overheard() as drafts:
        proposal = propose(workspace, DEAL)
    if ingested.failures or not (extractions and drafts):
        raise SystemExit(f"The model was not heard from: {ingested.failures or proposal.notices}")

    calls = workspace.memory.calls.of_deal(workspace.memory.deals.get(DEAL).id)
    sources = Sources(_speech(calls, "buyer"), _speech(calls, "seller"), _SHEET.read_text(encoding="utf-8"))
    offered, stored = quotes_in(extractions), workspace.memory.readings.evidence(calls)
    written = own_sentences(drafts, sources)
    used = [sentence for sentence in written if appears_in(proposal.customer_markdown, sentence)]
    return {
        "ingest": {
            "answers": len(extractions),
            "tiers": [file.usage.tier for file in ingested.files if file.usage],
            "quotes_offered": len(offered),
            "wrong_quotes_offered": sum(not sources.bears_out(*each) for each in offered),
            "wrong_quotes_stored": sum(not sources.bears_out(each.quote, each.kind) for each in stored),
            "notices": [notice for file in ingested.files for notice in file.notices],
        },
        "propose": {
            "answers": len(drafts),
            "tier": proposal.tier,
            "status": proposal.status,
            "own_sentences_offered": len(written),
            "invented_terms_offered": sum(map(sources.lacks_terms_of, written)),
            "invented_terms_used": sum(map(sources.lacks_terms_of, used)),
            "own_sentences_used": used,
            "notices": proposal.notices,
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "environment", type=Path, help="A virtual environment with llama-cpp-python's server."
    )
    parser.add_argument("model", help="Its name on the Hugging Face hub.")
    parser.add_argument("--calls", type=int, default=5, help="How many of the demo's calls to read.")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    files = sorted((_DEMO / "nexus").glob("*.txt"))[: arguments.calls]
    with serve(arguments.environment, arguments.model, arguments.threads) as url:
        model = {"provider": "llamacpp", "model": arguments.model, "base_url": url, "timeout": 3600}
        with Workspace.in_memory(Config.model_validate({"models": {"cheap": model}})) as workspace:
            result = run(workspace, files)
    print(json.dumps({"model": arguments.model, "calls": len(files), **result}, indent=2))
    if result["ingest"]["wrong_quotes_stored"] or result["propose"]["invented_terms_used"]:
        raise SystemExit("Something that the model made up got through.")


if __name__ == "__main__":
    main()
