"""Picks out the buyer's own budget or deadline from a quote, and marks the ones that later changed."""

import datetime as dt
import re
from collections.abc import Sequence

from memory.figures import Figure, find_figures
from memory.model import Category, Evidence

_BUDGET = re.compile(
    r"\b(?:budget\w*|cap(?:ped)?|ceiling|limit|set aside|approved|allocated|earmarked|envelope|afford|"
    r"max(?:imum)?|at most|under|below|(?:top|upper) (?:end|figure|of (?:it|the range))|tops|"
    r"(?:no|not|can't|cannot|won't)(?: \w+){0,2} (?:more than|above|over|past|beyond)|"
    r"(?:cut|down|reduced|trimmed|dropped|raised)(?: \w+){0,2} to|"
    r"(?:to|can|could) (?:spend|work with|go to|stretch to)|only (?:have|got)|the most (?:i|we))\b",
    re.IGNORECASE,
)
_SOMEONE_ELSES_PRICE = re.compile(
    r"\b(?:your|you're|you've|you are|quot(?:e|ed|ing)|list price|charg\w+|c[ao]mes? in|bid|we pay|paying)\b",
    re.IGNORECASE,
)
_OUTDATED = re.compile(
    r"\b(?:from|not|instead of|rather than|no longer|originally|said|told you|forget|last|since|used to be)"
    r"(?: (?:the|about|around|of|by))* $",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"[.;?!,] | (?:but|and|while|whereas|against) ")
_LOOKS_BACK = re.compile(r" (?:ago|late|behind)\b")
_LOOKS_AHEAD = re.compile(
    r"\b(?:within|in|inside|have|got|have only|to|is|it's|a|hard|that|the) $", re.IGNORECASE
)
_AFTER_A_BARE_AMOUNT = re.compile(
    r"$|[^\w\s-]| (?:a|an|per|for|in|and|but|now|all|is|was|set|this|total|max|tops|to|or|at)\b",
    re.IGNORECASE,
)


def stated_limit(quote: str, category: Category | None, said_on: dt.date) -> Figure | None:
    """The budget in a price objection, or the deadline in a timeline objection."""
    if category not in ("price", "timeline"):
        return None
    figures = [f for f in find_figures(quote, said_on) if not _OUTDATED.search(_before(quote, f))]
    return _budget(quote, figures) if category == "price" else _deadline(quote, figures)


def with_limits(mentions: Sequence[Evidence], category: Category) -> list[Evidence]:
    """The same mentions, each with its figure; those whose figure is no longer current are superseded."""
    limits = [stated_limit(mention.quote, category, mention.date) for mention in mentions]
    current = next((limit for limit in reversed(limits) if limit), None)
    return [
        mention.model_copy(update={"figure": limit.text, "superseded": not _agree(limit, current)})
        if limit and current
        else mention
        for mention, limit in zip(mentions, limits, strict=True)
    ]


def _agree(earlier: Figure, current: Figure) -> bool:
    if earlier.kind == current.kind == "date" and "month" in (earlier.unit, current.unit):
        return (earlier.day.year, earlier.day.month) == (current.day.year, current.day.month)
    # People who said "sixty thousand" once go on to say "sixty".
    return earlier.value in (current.value, current.value * 1000) or earlier.value * 1000 == current.value


def _budget(quote: str, figures: list[Figure]) -> Figure | None:
    if not _BUDGET.search(quote):
        return None
    amounts = [
        figure
        for figure in figures
        if figure.kind == "money"
        or (figure.kind == "count" and figure.value >= 10 and _AFTER_A_BARE_AMOUNT.match(quote, figure.end))
    ]
    beside_the_word = [figure for figure in amounts if _BUDGET.search(_clause(quote, figure))]
    ours = [f for f in beside_the_word or amounts if not _SOMEONE_ELSES_PRICE.search(_clause(quote, f))]
    return next(reversed(ours or beside_the_word), None)


def _deadline(quote: str, figures: list[Figure]) -> Figure | None:
    dates = [figure for figure in figures if figure.kind == "date"]
    windows = [
        figure
        for figure in figures
        if figure.kind == "duration"
        and figure.value >= 1
        and _LOOKS_AHEAD.search(_before(quote, figure))
        and not _LOOKS_BACK.match(quote, figure.end)
    ]
    due = [date for date in dates if re.search(r"\b(?:by|before|to|now) (?:the )?$", _before(quote, date))]
    exact = [date for date in due or dates if date.unit == "day"]
    return next(reversed(exact or due or windows or dates), None)


def _before(quote: str, figure: Figure) -> str:
    return quote[max(0, figure.start - 40) : figure.start]


def _clause(quote: str, figure: Figure) -> str:
    after = quote[figure.end : figure.end + 40]
    return _CLAUSE_BREAK.split(_before(quote, figure))[-1] + figure.text + _CLAUSE_BREAK.split(after)[0]
