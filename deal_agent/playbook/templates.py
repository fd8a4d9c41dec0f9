"""The sentences that code understands as rules.

A template matches a whole sentence or not at all, so no word that it did not expect can reverse its meaning.
"""

import datetime as dt
import re
from dataclasses import dataclass
from decimal import Decimal

from deal_agent.playbook.commercial import (
    AMOUNT,
    DISCOUNT,
    LENGTH,
    PAYMENT,
    PERIOD,
    Term,
    holds_a_figure,
    shape_of,
    term_named,
)
from deal_agent.playbook.model import Comparison, Form, Limit, RuleKind, Subject
from deal_agent.playbook.phrases import telling
from deal_agent.text.assertions import standards
from memory import Category
from memory.search.topics import CATEGORY_NAMES, categories_named
from memory.search.words import STOP_WORDS, words

_NEVER = r"(?:never|don'?t|do not)"
_NEVER_OVER = rf"{_NEVER} (?:offer|give|go) (?:more than|over|above|beyond)"
_LIMITS: dict[str, tuple[Subject, Comparison]] = {
    rf"{_NEVER_OVER} {DISCOUNT}|{_NEVER} discount more than {AMOUNT}": ("discount", "at most"),
    rf"{_NEVER_OVER} {PAYMENT}": ("payment", "at most"),
    "no contracts shorter than <months>": ("term", "at least"),
    "no contracts longer than <months>": ("term", "at most"),
    rf"{_NEVER} promise go[- ]live in under {PERIOD}": ("lead time", "at least"),
}
_NOTHING_ALLOWED = {
    "no discounts?": Limit(subject="discount", comparison="at most", value=Decimal(0)),
    rf"{_NEVER} promise a go[- ]live date": Limit(subject="lead time", comparison="at least", value=None),
}
_BANS: dict[str, RuleKind] = {
    rf"(?:{_NEVER} mention|omit|leave out) (.+)": "omit",
    rf"{_NEVER} (?:say|write|claim) (?:(?:that )?we(?: are|'re| have) )?(.+)": "avoid",
}
_MENTION = r"always mention (?P<what>.+?)(?: when they (?:worry about|raise) (?P<when>[^,]+))?"

# The small, closed classes of words that negate, qualify or join. A name has none of them.
_QUALIFIERS = frozenset(
    """no not nor never none nothing neither cannot dont doesnt isnt arent cant wont without unless except
    until if when whenever but only instead rather than less least""".split()
)
_GRAMMAR = (STOP_WORDS - {"a", "an", "the", "our", "their", "of", "i"}) | _QUALIFIERS
_GRAMMAR |= set("over under above below beyond first last early late twice often alone enough".split())
_LONGEST_NAME, _LONGEST_CLAUSE = 6, 16  # words


@dataclass(frozen=True)
class Permission:
    """Something that is now said to be fine. It counts against the rules that forbid it."""

    term: Term | None = None
    phrase: str = ""


def read_clause(clause: str, today: dt.date) -> list[Form | Permission]:
    """What it says, or nothing if no template fits all of it."""
    plain = re.sub(r"(?i)^please,? ", "", clause)
    if permission := _permission(plain, today):
        return [permission]
    text = f"{clause[:1].upper()}{clause[1:]}."
    form = (
        _limit(plain, text, today)
        or _swap(plain, text, today)
        or _mention(plain, text)
        or _order(plain, text)
        or _ban(plain, text)
    )
    return [form] if form else []


def topics_named(name: str) -> frozenset[Category]:
    """The kinds of concern that "security" or "pricing" stands for; none for "our SOC 2 report"."""
    stems = telling(name)
    is_bare = name_in(name) is not None and CATEGORY_NAMES.issuperset(stems)
    return categories_named(stems) if is_bare else frozenset()


def name_in(slot: str) -> str | None:
    """Quoted words, or a few words that only name a thing."""
    if quoted := re.fullmatch(r"\"([^\"]+)\"|'([^']+)'", slot):
        return (quoted[1] or quoted[2]).strip(" .,") or None
    parts = slot.split()
    is_short = len(parts) <= _LONGEST_NAME and re.fullmatch(r"[\w%$£€&+/'. -]+", slot) and telling(slot)
    is_grammar = any(re.sub(r"'", "", part.lower()) in _GRAMMAR for part in parts)
    return slot if is_short and not is_grammar and not slot.endswith("ly") else None


def _whole(template: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(template, text, re.IGNORECASE)


def _permission(clause: str, today: dt.date) -> Permission | None:
    if (found := _whole("(?:up to )?(.+) is fine", clause)) and (term := term_named(found[1], today)):
        return Permission(term=term)
    found = _whole("it(?:'s| is) fine to (?:say|mention) (.+)", clause)
    return Permission(phrase=name) if found and (name := name_in(found[1])) else None


def _limit(clause: str, text: str, today: dt.date) -> Form | None:
    main, *rest = re.split(r"(?i),? (?=(?:unless|except|without|for|on|if|when) )", clause, maxsplit=1)
    if (limit := _bare_limit(main, today)) is None:
        return None
    if not rest:
        return Form(kind="limit", text=text, limit=limit)
    tail = shape_of(rest[0], today)
    if limit.subject != "term" and _whole(rf"unless they sign (?:for <months>|{LENGTH})", tail.text):
        months = int(tail.term("term").value)
        return Form(kind="limit", text=text, limit=limit.model_copy(update={"under_months": months}))
    # An exception leaves the limit standing. "For renewals" may mean that it holds almost nowhere.
    is_an_exception = _whole(_NEVER + r" .+|no .+", main) and _whole(r"(?:unless|except|without) .+", rest[0])
    return Form(kind="limit", text=text, limit=limit, condition=rest[0], needs_approval=not is_an_exception)


def _bare_limit(clause: str, today: dt.date) -> Limit | None:
    shape = shape_of(clause, today)
    for template, (subject, comparison) in _LIMITS.items():
        if _whole(template, shape.text):
            term = shape.term(subject)
            return Limit.model_validate({"subject": term.kind, "comparison": comparison, "value": term.value})
    return next((limit for form, limit in _NOTHING_ALLOWED.items() if _whole(form, shape.text)), None)


def _swap(clause: str, text: str, today: dt.date) -> Form | None:
    found = _whole(r"(?:say|write) (.+) instead of (.+)", clause)
    new, old = (name_in(found[1]), name_in(found[2])) if found else (None, None)
    if not (new and old):
        return None
    both = f"{new}; {old}"
    changes_a_claim = holds_a_figure(both, today) or standards(both) or _QUALIFIERS & set(words(both))
    return None if changes_a_claim else Form(kind="avoid", text=text, phrase=old, instead=new)


def _ban(clause: str, text: str) -> Form | None:
    for template, kind in _BANS.items():
        if (found := _whole(template, clause)) and (name := name_in(found[1])):
            return Form(kind=kind, text=text, phrase=re.sub(r"(?i)^(?:the|our|their) ", "", name))
    return None


def _mention(clause: str, text: str) -> Form | None:
    if (found := _whole(_MENTION, clause)) is None:
        return None
    phrase = name_in(found["what"]) or _statement_in(found["what"])
    names = [name_in(each) for each in (found["when"] or "").split(" or ") if each]
    if phrase is None or None in names:
        return None
    return Form(kind="mention", text=text, phrase=phrase, triggers=tuple(n.lower() for n in names if n))


def _statement_in(slot: str) -> str | None:
    found = _whole(r"that ([^,;]+)", slot)
    said = words(found[1]) if found else []
    return found[1] if found and len(said) <= _LONGEST_CLAUSE and _QUALIFIERS.isdisjoint(said) else None


def _order(clause: str, text: str) -> Form | None:
    found = _whole(r"(?:always )?lead with (.+)", clause)
    named = [topics_named(each) for each in re.split(r",? then ", found[1])] if found else []
    if not named or any(len(each) != 1 for each in named):
        return None
    return Form(kind="order", text=text, topics=tuple(dict.fromkeys(min(each) for each in named)))
