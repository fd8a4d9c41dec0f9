"""The questions that the price models answer, and the words that each may look at."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, get_args

from deal_agent.catalogue.tokens import FigureType, Token, tokens_of
from deal_agent.reader.choices import Candidate, labelled
from memory.search.words import STOP_WORDS

Meaning = Literal[
    "price", "required", "overage", "guide", "minimum", "threshold", "discount", "conditional", "of theirs",
    "tax rate", "uplift", "limit", "allowance", "holds", "payment", "excluded", "included", "rule",
    "penalty", "internal", "nothing",
]  # fmt: skip
"""
price, required  a charge for those who want the thing, or for everyone
overage, guide   a charge beyond an allowance, or one that is only roughly given
threshold        the quantity, spend or term from which a price or a discount holds
conditional      a discount on a condition that code cannot check
of theirs        a percentage of the buyer's own figure, such as their payroll
limit            how much a rep may give
rule             it changes a price in a way that no type holds
penalty          it is charged only if something goes wrong
"""
Remark = Literal[
    "required", "sometimes", "optional", "graduated", "volume", "basis", "flat", "exception", "rule",
    "nothing",
]  # fmt: skip
NameKind = Literal[
    "plan", "item", "recurring", "extra", "fee", "overage", "minimum", "discount", "total", "cost", "band"
]
ScopeKind = Literal["everything", "recurring", "one-off", "each", "named"]
Timing = Literal["start", "end"]
Shape = Literal["sums", "numbers", "percents", "words", "codes"]
HeaderKind = Literal[
    "price", "level", "fee", "option", "overage", "cost", "gross", "other", "discount", "name", "category",
    "notes", "supplier", "unit", "code", "minimum", "from", "to", "included", "pack", "term", "lead time",
]  # fmt: skip
"""
level        one of several prices for the same thing, such as trade and retail
fee, option  charged on top of the row's price, always or if wanted
gross        with tax, or the tax itself
"""
SpanKind = Literal["name", "scope", "exception"]

MEANINGS: dict[FigureType, tuple[Meaning, ...]] = {
    "sum": (
        "price", "required", "overage", "guide", "minimum", "threshold", "rule", "penalty", "internal",
        "nothing",
    ),
    "percent": (
        "price", "required", "of theirs", "discount", "conditional", "tax rate", "uplift", "limit", "rule",
        "penalty", "internal", "nothing",
    ),
    "free": ("discount", "conditional", "rule", "nothing"),
    "tax": ("excluded", "included", "nothing"),
    "length": ("minimum", "threshold", "rule", "nothing"),
    "count": ("allowance", "minimum", "threshold", "holds", "payment", "rule", "nothing"),
}  # fmt: skip

_LONGEST_SPAN, _FARTHEST_SPAN = 11, 16  # tokens
_NEAR = 3
_EDGE = Token(0, 0, "|")


def meaning_candidates(tokens: Sequence[Token], place: int) -> list[Candidate]:
    figure = tokens[place]
    assert figure.type
    words = ["|"] * _NEAR + [each.word for each in tokens] + ["|"] * _NEAR
    near = words[place : place + 2 * _NEAR + 1]
    before, after = _own_words(reversed(tokens[:place])), _own_words(tokens[place + 1 :])
    earlier = [each.word for each in tokens[:place] if each.type in ("sum", "percent", "free")]
    features = [
        *(f"{offset} {word}" for offset, word in enumerate(near)),
        *(f"{offset} {first} {second}" for offset, (first, second) in enumerate(pairwise(near))),
        *(f"before {each}" for each in _grams(before[::-1])),
        *(f"after {each}" for each in _grams(after)),
        *(f"beside {_stem(each)}" for each in {*before[:8], *after[:8]}),
        *(f"anywhere {each}" for each in {_stem(word) for word in words} - STOP_WORDS),
        f"opens {words[_NEAR]}",
        f"follows {earlier[-1:]}",
        f"is {figure.text.casefold() if figure.type == 'free' else ''}",
    ]
    own = labelled(figure.type, MEANINGS[figure.type], features)
    # What is learnt of "a mandatory fee of $50" holds for "a mandatory fee of 5%" too.
    general = [each for each in features if each.startswith(("beside", "anywhere")) and "<" not in each]
    return [[*a, *b] for a, b in zip(own, labelled("figure", MEANINGS[figure.type], general), strict=True)]


def remark_candidates(text: str) -> list[Candidate]:
    words = [each.word for each in tokens_of(text)]
    return labelled("remark", get_args(Remark), [*_grams(["|", *words, "|"]), f"size {min(len(words), 6)}"])


def name_candidates(text: str) -> list[Candidate]:
    return labelled("name", get_args(NameKind), _label_features(text))


def scope_candidates(text: str) -> list[Candidate]:
    return labelled("scope", get_args(ScopeKind), _label_features(text))


def timing_candidates(text: str) -> list[Candidate]:
    return labelled("timing", get_args(Timing), _label_features(text))


def header_candidates(header: str, shape: Shape) -> list[Candidate]:
    features = _label_features(header)
    is_numeric = shape in ("sums", "numbers")
    return labelled(
        "header", get_args(HeaderKind), [shape, *features, *(f"{is_numeric} {e}" for e in features)]
    )


def spans_near(tokens: Sequence[Token], place: int) -> list[range]:
    """Those that could say what the figure is for, after an empty one for none. `place` may be the end."""
    spans = [range(0)]
    for start in range(
        max(0, place - _FARTHEST_SPAN - _LONGEST_SPAN), min(len(tokens), place + _FARTHEST_SPAN)
    ):
        if start and tokens[start - 1].end == tokens[start].start and tokens[start - 1].text == "-":
            continue  # in the middle of "Three-Night"
        depth = 0
        for end in range(start + 1, min(len(tokens), start + _LONGEST_SPAN) + 1):
            last = tokens[end - 1]
            depth += (last.text == "(") - (last.text == ")")
            if depth < 0 or end - 1 == place or last.type in ("sum", "percent") or last.text in ":;?":
                break
            if (
                tokens[start].text[0].isalnum()
                and not depth
                and (last.text[-1].isalnum() or last.text == ")")
            ):
                spans.append(range(start, end))
    return spans


def span_candidates(kind: SpanKind, tokens: Sequence[Token], place: int) -> list[Candidate]:
    padded = [*tokens, _EDGE, _EDGE]
    anchor = padded[place].word
    return [
        [f"{kind} {each}" for each in (_span_features(padded, place, span) if span else _none(padded, place))]
        + [f"{kind} {anchor} {bool(span)} {span.start < place}"]
        for span in spans_near(tokens, place)
    ]


def _none(tokens: Sequence[Token], place: int) -> list[str]:
    two_before, before, after, two_after = (
        tokens[min(place + offset, len(tokens) - 1)].word for offset in (-2, -1, 1, 2)
    )
    return ["none", f"none < {before}", f"none << {two_before} {before}", f"none >> {after} {two_after}"]


def _span_features(tokens: Sequence[Token], place: int, span: range) -> Iterator[str]:
    inside, left, right = tokens[span.start : span.stop], tokens[span.start - 1], tokens[span.stop]
    is_before = span.start < place
    gap = tokens[span.stop : place] if is_before else tokens[place + 1 : span.start]
    edges = {"left": left, "first": inside[0], "last": inside[-1], "right": right}
    for name, token in edges.items():
        yield from (f"{name} {token.word}", f"{name} {_shape(token)}", f"{is_before} {name} {token.word}")
    yield f"opens {_shape(left)} {_shape(inside[0])}"
    yield f"closes {_shape(inside[-1])} {_shape(right)}"
    yield f"between {is_before} {_shape(left)} {_shape(right)}"
    yield f"two left {tokens[span.start - 2].word} {left.word}"
    yield f"two right {right.word} {tokens[span.stop + 1].word}"
    yield f"size {len(inside)}"
    yield f"gap {is_before} {min(len(gap), 8)}"
    yield f"gap is {is_before} {[_shape(each) for each in gap[:5]]}"
    yield from (f"gap has {is_before} {_shape(each)}" for each in gap)
    yield from (f"holds {each}" for token in inside for each in {_shape(token), token.word})


def _shape(token: Token) -> str:
    """A name's words are mostly unseen, so it is told by the small words around it."""
    if token.type or token.word in STOP_WORDS or not token.text[0].isalnum():
        return token.word
    return "Word" if token.text[0].isupper() else "~ed" if token.text.endswith("ed") else "word"


def _own_words(tokens: Iterator[Token] | Sequence[Token]) -> list[str]:
    """As far as the next sum or percentage."""
    words = []
    for token in tokens:
        words.append(token.word)
        if token.type in ("sum", "percent") or token.text == ";":
            break
    return words


def _label_features(text: str) -> list[str]:
    words = [each.word for each in tokens_of(text.replace("-", " "))]
    # A compound, such as "Einkaufspreis" or "Nettopreis", is known by its ends.
    ends = {f"~{word[-5:]}" for word in words if len(word) > 6}
    return [*_grams(["|", *words, "|"]), *sorted(ends)]


def _grams(words: Sequence[str]) -> list[str]:
    single = {each for word in words if word != "|" for each in (word, f"{_stem(word)}~")}
    return sorted({*single, *(f"{first} {second}" for first, second in pairwise(words))})


def _stem(word: str) -> str:
    return word if word.startswith("<") else word.removesuffix("s")[:5]
