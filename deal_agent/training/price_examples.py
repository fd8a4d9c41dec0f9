"""Reads the labelled sentences, remarks, names and headers of price lists as choices to learn from."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from deal_agent.catalogue import features
from deal_agent.catalogue.features import HeaderKind, Meaning, NameKind, Remark, ScopeKind, SpanKind, Timing
from deal_agent.catalogue.sums import sums_in
from deal_agent.catalogue.tokens import Token, tokens_of
from deal_agent.catalogue.vocabulary import PRICE
from deal_agent.reader.choices import Candidate
from deal_agent.text.phrases import any_phrase
from deal_agent.training.corpus import load_deals
from deal_agent.training.sheets import load_sheets

_DATA = Path(__file__).parent / "data" / "prices"
_MEANINGS: dict[str, Meaning] = {
    "p": "price", "r": "required", "o": "overage", "g": "guide", "m": "minimum", "t": "threshold",
    "q": "threshold", "d": "discount", "k": "conditional", "f": "of theirs", "v": "tax rate", "u": "uplift",
    "l": "limit", "a": "allowance", "h": "holds", "y": "payment", "w": "included", "x": "rule",
    "c": "penalty", "i": "internal", "n": "nothing",
}  # fmt: skip
_WRITTEN = {"$": "$25", "%": "10%", "#": "20", "@": "24 months"}
_MARKUP = re.compile(r"([$%#@])([A-Za-z])\b|(#|@(?! %))|(?<=[A-Za-z]):([a-z])\b|([][{}])")
_NAMED, _SCOPED = "progf", "dkrpf"
_LEAD_INS = ("Pricing: ", "Note: ", "Other charges: ", "Acme Ltd price list: ", "Terms: ", "Services: ")
_WARNINGS = (
    "Team only, remove before sending: ", "Staff only: ", "Not for customers: ", "For our reps: ",
    "Consultants only: ", "Do not forward: ", "Note to sales, delete before issue: ", "Office use: ",
)  # fmt: skip
_JOINED = ("{} ({})", "{} and {}", "{} {}", "{}, {}", "{} - {}", "{} with {}", "{} & {}", "{} of {}")
_OF_TERMS = any_phrase(
    r"""discount\w*, off, costs?, min\w*, at least, terms?, contracts?, commit\w*, includ\w+, pay\w*, bill\w*
    invoic\w+, VAT, GST, tax\w*, waiv\w+, subscriptions?, licen[cs]es?, plans?, net, lease\w*, agreements?"""
)
"""A product fact with one of these may bear on a price, and so is no safe example of one that does not."""
_ALTERNATIVES = re.compile(r"<([^<>]*\|[^<>]*)>")
_RETELLINGS, _FILLINGS = 2, 10
_NONSENSE, _DRAWS = 400, 3


@dataclass(frozen=True)
class Example:
    question: str
    text: str
    candidates: Sequence[Candidate]
    answer: int


@dataclass(frozen=True)
class _Marked:
    tokens: tuple[Token, ...]
    letters: dict[int, str]
    """By the token's place."""
    spans: dict[SpanKind, list[range]]


def load_price_examples() -> list[Example]:
    """Drawn several times, since a model that is fitted on one draw changes its mind with each new line."""
    facts = _product_facts()
    return [each for seed in range(_DRAWS) for each in _drawn(random.Random(seed), facts)]


def _drawn(draw: random.Random, facts: Sequence[str]) -> list[Example]:
    # Words that a model has never seen must lead it to the plain answer, and to no rarer one.
    unseen = [" ".join(_nonsense(draw) for _ in range(draw.randint(1, 3))) for _ in range(_NONSENSE)]
    things = [text for label, text in _listed("names") if label == "item"]
    names = [*(text for label, text in _listed("names") if label in ("plan", "extra", "recurring")), *things]
    names += unseen
    joined = (
        draw.choice(_JOINED).format(draw.choice(things), draw.choice(names).lower()) for _ in range(_NONSENSE)
    )
    names += list(joined)
    examples = [each for line in _lines("sentences") for each in _sentence(line, names, draw)]
    for label, line in _listed("remarks", parted_by="\n"):
        examples += _remark(label, line, names, draw)
    for text in (each for number, each in enumerate(facts) if "%" in each or number % 2):
        examples += _meanings(text, _Marked(tokens_of(text), {}, {}))
    for text in (*things, *unseen[::2], *facts[::8]):
        examples.append(_labelled("remark", text, features.remark_candidates(text), Remark, "nothing"))
    mixed = [("item", f"{each} {draw.choice(things).lower()}") for each in unseen[::2]]
    for label, text in (*_listed("names"), *(("item", each) for each in unseen), *mixed):
        examples.append(_labelled("name", text, features.name_candidates(text), NameKind, label))
    for label, text in (*_listed("scopes"), *(("named", each) for each in (*unseen[::8], *things[::5]))):
        examples.append(_labelled("scope", text, features.scope_candidates(text), ScopeKind, label))
    ordinary = (*unseen[::4], *things[::2], *(text for label, text in _listed("names") if label != "fee"))
    remarks = (text for _, text in _listed("remarks", parted_by="\n") if not _MARKUP.search(text))
    timings = [*_listed("timings")] * _RETELLINGS
    for label, text in (*timings, *(("start", each) for each in (*ordinary, *remarks))):
        examples.append(_labelled("timing", text, features.timing_candidates(text), Timing, label))
    plain = ("price: sums", "price: sums", "cost: sums", "other: numbers", "notes: words", "name: words")
    guessed = [(draw.choice(plain), each) for each in unseen[::2]]
    for heading, text in (*_listed("headers"), *guessed, *(("price: sums", each) for each in things[::4])):
        label, shapes = heading.split(": ")
        for shape in (each for each in get_args(features.Shape) if each in shapes):
            examples.append(
                _labelled("header", text, features.header_candidates(text, shape), HeaderKind, label)
            )
    return examples


def _product_facts() -> list[str]:
    """Ordinary statements about products, from the other training data, which say nothing of a price."""
    facts = dict.fromkeys(fact.text for deal in (*load_sheets(), *load_deals("deals")) for fact in deal.facts)
    return [each for each in facts if not (sums_in(each) or PRICE.search(each) or _OF_TERMS.search(each))]


def _nonsense(draw: random.Random) -> str:
    return "".join(draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(3)).capitalize()


def _labelled(question: str, text: str, candidates: Sequence[Candidate], labels: Any, label: str) -> Example:
    return Example(question, text, candidates, get_args(labels).index(label))


def _sentence(line: str, names: Sequence[str], draw: random.Random) -> Iterator[Example]:
    retold = list(_retold(line, names, draw))
    if "$p" in line and draw.random() < 0.3:  # under a warning, a price is the seller's own figure
        yield from _meanings(line, _parsed(draw.choice(_WARNINGS) + re.sub(r"\$[A-Za-z]", "$i", retold[0])))
    for marked in map(_parsed, retold):
        yield from _meanings(line, marked)
        spans = {kind: iter(found) for kind, found in marked.spans.items()}
        for place, letter in marked.letters.items():
            type_ = marked.tokens[place].type
            if letter.lower() in _NAMED and type_ in ("sum", "percent"):
                name = next(spans["name"], range(0)) if letter.islower() else range(0)
                yield _span("name", line, marked.tokens, place, name)
            if letter.lower() in _SCOPED and (type_ != "sum" or letter.lower() == "r"):
                scope = next(spans["scope"], [range(0), *marked.spans["scope"]][-1])
                yield _span("scope", line, marked.tokens, place, scope)


def _remark(label: str, line: str, names: Sequence[str], draw: random.Random) -> Iterator[Example]:
    for retold in dict.fromkeys(_retold(line, names, draw)):
        marked = _parsed(retold)
        text = " ".join(each.text for each in marked.tokens)
        yield _labelled("remark", line, features.remark_candidates(text), Remark, label)
        yield from _meanings(line, marked)
        for kind, found in (
            marked.spans.items() if label in ("required", "sometimes", "optional", "exception") else ()
        ):
            asked: SpanKind = "exception" if (label, kind) == ("exception", "scope") else kind
            yield _span(asked, line, marked.tokens, len(marked.tokens), [*found, range(0)][0])


def _meanings(line: str, marked: _Marked) -> Iterator[Example]:
    for place, token in enumerate(marked.tokens):
        if token.type:
            letter = marked.letters.get(place, "").lower()
            meaning = _MEANINGS[letter] if letter else "excluded" if token.type == "tax" else "nothing"
            candidates = features.meaning_candidates(marked.tokens, place)
            yield Example(token.type, line, candidates, features.MEANINGS[token.type].index(meaning))


def _span(kind: SpanKind, line: str, tokens: Sequence[Token], place: int, span: range) -> Example:
    spans = features.spans_near(tokens, place)
    answer = spans.index(span) if span in spans else 0
    return Example(f"{kind} words", line, features.span_candidates(kind, tokens, place), answer)


def _retold(line: str, names: Sequence[str], draw: random.Random) -> Iterator[str]:
    """With other names and openings, so that what is learnt is the sentence and not the trade."""

    def other(found: re.Match[str]) -> str:
        name = draw.choice(names)
        name = name if found[1][0].isupper() or draw.random() < 0.3 else name.lower()
        return f"[{name}{' fee' * found[1].endswith(' fee')}]"

    has_a_name = "[" in line and "$o" not in line and "[<" not in line
    is_a_pattern = _ALTERNATIVES.search(line)
    for number in range(_FILLINGS if is_a_pattern else 2 + _RETELLINGS * has_a_name):
        text = _ALTERNATIVES.sub(lambda found: draw.choice(found[1].split("|")), line)
        text = re.sub("~", lambda _: _nonsense(draw), text)
        text = " ".join(text.split()).replace(" .", ".").replace(" ,", ",").replace(" :", ":")
        if has_a_name and (is_a_pattern or number > 1):
            text = re.sub(r"\[(.+?)]", other, text)
        if number % 2:
            text = text[:-1] if text.endswith(".") else f"{text}."
        yield draw.choice(_LEAD_INS) * (number % 4 == 1 and "[" in line) + text


def _parsed(line: str) -> _Marked:
    text, position, ends = "", 0, {}
    edges: dict[str, list[int]] = {mark: [] for mark in "[]{}"}
    for found in _MARKUP.finditer(line):
        text += line[position : found.start()] + _WRITTEN.get(found[1] or found[3], "")
        position = found.end()
        if found[5]:
            edges[found[5]].append(len(text))
        elif letter := found[2] or found[4]:
            ends[len(text)] = letter
    tokens = tokens_of(text + line[position:])

    def spans(opens: str, closes: str) -> list[range]:
        return [
            range(sum(each.start < start for each in tokens), sum(each.end <= end for each in tokens))
            for start, end in zip(edges[opens], edges[closes], strict=True)
        ]

    letters = {
        place: letter
        for place, token in enumerate(tokens)
        for end, letter in ends.items()
        if token.type and token.start < end <= token.end
    }
    return _Marked(tokens, letters, {"name": spans("[", "]"), "scope": spans("{", "}")})


def _lines(name: str) -> list[str]:
    return (_DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def _listed(name: str, parted_by: str = "; ") -> Iterator[tuple[str, str]]:
    """Each entry, with the label that it stands under."""
    label = ""
    for line in _lines(name):
        if line.startswith("## "):
            label = line[3:]
        else:
            yield from ((label, each) for each in line.split(parted_by))
