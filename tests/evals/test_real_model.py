"""The harness of `make real-model`, with a script in the model's place."""

import json

import pytest

from evals.keys import BUNDLED, load_folder
from evals.loopback import Request
from evals.real_model.__main__ import run
from evals.real_model.recording import Recording
from evals.real_model.study import first_calls
from evals.totals import load_cases

INVENTION = "We are certified to ISO 99999 in every region."


def completion(answer):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": json.dumps(answer)},
        "finish_reason": "stop",
    }
    return {"id": "1", "object": "chat.completion", "created": 1, "model": "script", "choices": [choice]}


def inventing(body):
    fields = body["response_format"]["schema"]["properties"]
    if "findings" in fields:
        return completion({"findings": None})
    material = json.loads(Request(body, "").instructions.splitlines()[-1])
    if "answers" in fields:
        chosen = {"facts": [*material["approved_facts"]][:1], "verdict": "falls short"}
        return completion({"answers": [{"concern": each["id"], **chosen} for each in material["concerns"]]})
    written = [{"passage": p["id"], "text": INVENTION, "facts": [*p["facts"]]} for p in material["passages"]]
    return completion({"passages": written})


@pytest.mark.slow
def test_it_hears_every_agent_and_counts_what_was_invented(tmp_path):
    deal = first_calls(load_folder(BUNDLED / "ridgeway-foods")[0], 1)
    prices = next(case for case in load_cases() if case.name == "pr-retainer")
    result = run("script", Recording(tmp_path, inventing), deal, prices, "balanced")
    assert all(step["answers"] for step in result.values())
    drafted = result["proposal"]
    assert (drafted["invented_terms_offered"], drafted["invented_terms_used"]) == (1, 0)


def test_an_answer_is_replayed_with_this_runs_ids_and_no_model(tmp_path):
    Recording(tmp_path, lambda body: completion(["f-bbbbbb"]))(Request({"ids": "f-aaaaaa f-bbbbbb"}, ""))
    replay = Recording(tmp_path, ask=None)
    replay(Request({"ids": "f-cccccc f-dddddd"}, ""))
    assert replay.take() == ['["f-dddddd"]']
