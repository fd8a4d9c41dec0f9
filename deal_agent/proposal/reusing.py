"""Accepts answers from the library for a deal's concerns, several in one decision."""

import re
from collections.abc import Sequence

from deal_agent.answers.decisions import Answered
from deal_agent.answers.library import answers_named, reuse_answer, strike_answer
from deal_agent.errors import InputError
from deal_agent.proposal.editing import heading_edit, keep_heading
from deal_agent.workspace import Workspace

_PAIR = re.compile(r"(?P<concern>[^=]+)=(?P<answer>[^:]+)(?::(?P<heading>.+))?")


def reuse_answers(workspace: Workspace, pairs: Sequence[str], strike: str = "") -> list[Answered]:
    """A pair is a concern's id and an answer's, and perhaps a heading, as in "o-7k3f9q=r-2m8x4d:Offline use".

    `strike` numbers the pairs that do not hold, counting from 1. All the others are accepted, or none is.
    """
    read, struck = list(map(_read, pairs)), _places(strike, len(pairs))
    answers = answers_named(workspace, [pair["answer"] for pair in read])
    headings = [heading_edit(pair["heading"]) if pair["heading"] else None for pair in read]
    answered = {}
    with workspace.database.write():
        for place, (pair, answer) in enumerate(zip(read, answers, strict=True)):
            if place in struck:
                strike_answer(workspace, pair["concern"], answer)
            else:
                answered[place] = reuse_answer(workspace, pair["concern"], answer)
    for place, each in answered.items():
        if heading := headings[place]:
            keep_heading(workspace, each, heading)
    return list(answered.values())


def _read(pair: str) -> re.Match[str]:
    if found := _PAIR.fullmatch(pair):
        return found
    raise InputError(f'"{pair}" is no pair; join the id of a concern and of an answer with "=".')


def _places(numbers: str, count: int) -> set[int]:
    known, given = {str(place + 1): place for place in range(count)}, numbers.replace(",", " ").split()
    if unknown := [each for each in given if each not in known]:
        raise InputError(f'There is no line "{unknown[0]}" to strike; give numbers from 1 to {count}.')
    return {known[each] for each in given}
