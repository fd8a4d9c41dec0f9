"""Calls, and answers for the loopback provider to give about them."""

import re

SHORT_CALL = [
    "Dana: What made you get in touch?",
    "Omar: Our dispatcher builds routes on paper. We also looked at RouteKing.",
    "Dana: It comes to ninety-six thousand a year.",
    "Omar: Oof. I have seventy set aside and nothing behind it.",
    "Dana: A two-year term is sixty-nine. I'll send it by Friday.",
    "Omar: Sixty-nine works for me.",
]
_SMALL_TALK = "We went over the rota for the vans and the ovens and who opens up in the morning. " * 3


def long_call(turns, objections=()):
    """Even turns, counted from 1, are the buyer's."""
    return [
        f"{'Dana' if number % 2 else 'Omar'}: "
        + (f"I object to point {number}." if number in objections else f"{_SMALL_TALK}Item {number}.")
        for number in range(1, turns + 1)
    ]


def finding(turn, quote, kind="objection", **fields):
    category = "price" if kind == "objection" else None
    blank = {"category": category, "summary": "", "concern": None, "due": None}
    return {"turn": turn, "quote": quote, "kind": kind, **blank, **fields}


def answer(*findings, unsure=None):
    return {
        "findings": list(findings),
        "requires_escalation": unsure is not None,
        "unsure_turns": unsure or [],
    }


def every_objection(request):
    numbers = re.findall(r"I object to point (\d+)\.", request.prompt)
    return answer(*(finding(int(number), f"I object to point {number}.") for number in numbers))


def turns_in(request):
    return [int(number) for number in re.findall(r"^\[(\d+)\]", request.prompt, re.MULTILINE)]
