"""Reads a sentence for what the checks need: whose voice it is in, what it names, and what it is about."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from deal_agent.facts.wording import EASIER_PAYMENT, NOT_YET, REFUSAL, any_phrase


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\b[DM]r)(?<!\b[Mv]s)[.!?][\"”’)]*\s+|\n+")
_CLAUSE_END = re.compile(
    r"; |,? (?:but|although|though|however|whereas),? "
    r"|(?:[,:]| [—–]|,? (?:and|so|which)) (?=(?:we|our|it)\b)",
    re.IGNORECASE,
)
_STEM = 5
_SAYS_NOTHING = _words(
    """
    a about after again all also an and any are as at be because been before being both by can could did do
    does each either every for from get gets give gives had has have here how i if in into is it its just
    may means more most much must need needs no not of on once one only or other our ours out over own per
    same should so some such than that the their them then there these they this those through to too under
    until up us very want was way we well were what when where which while who will with within without
    would yes yet you your yours able already asked available come comes covers fully help helps hold holds
    include included includes including make makes meet meets offer offers platform product proposal provide
    provided provides service solution support supported supports system team today use uses work works
    """
)
_CALENDAR = _words(
    """
    january february march april may june july august september october november december jan feb mar apr
    jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday q1 q2 q3 q4
    """
)

# Found however they are capitalised; any other certification is still caught as a name.
_STANDARD = re.compile(
    r"""\b(?:soc\ ?[123]|type[ -](?:ii|i|1|2|one|two)|iso(?:/iec)?[ -]?\d{4,5}|pci|hipaa|hitrust|gdpr|ccpa
    |ferpa|fedramp(?:\ (?:low|moderate|high))?|fips[ -]?[\d-]+|cyber\ essentials(?:\ plus)?|wcag)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SELLER_SPEAKS = re.compile(
    r"""(?<!whether\ )(?<!if\ )(?<!how\ )\b(?:we|our(?!\ (?:calls?|conversations?|discussions?|meetings?)))\b
    (?!\ (?:heard|discussed|spoke|understand|understood))""",
    re.IGNORECASE | re.VERBOSE,
)
_PROVIDES = any_phrase(
    r"""guarantee[ds]?, includ(?:es|ed), support(?:s|ed), provides, offers, delivers, integrates, comes with
    works (?:with|offline|on|in), certified, compliant, accredited, waived?, \d+% (?:off|discount)
    we (?:\w+ )?(?:support|provide|offer|deliver|integrate|hold|have|include|match|commit)
    (?:price|fee|total|rate|discount|investment)s? (?:is|are|of|comes?), (?:is|are) free"""
)
_UNDERTAKES = any_phrase(r"will, shall, \w+['’]ll, we (?:\w+ )?(?:meet|can)")
_ATTRIBUTES = re.compile(
    r"""^(?:\w+\W+){0,5}?(?:you|your\ team)(?:['’]ve|\ have|\ had|\ also|\ will)?
    \ (?:said|told|asked|needs?|wants?|mentioned|raised|requires?|described|explained|expects?)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_AS_REQUESTED = re.compile(r"^\W*(?:as|because|since|just as|given)\b|\bas you\b", re.IGNORECASE)
_ADMITS = any_phrase(
    r"""(?:do|does|can|could|will|have|ca|wo)(?: ?not|n['’]t) (?:meet|confirm|promise|match)\w*
    unable to, not able to, needs approval, falls? short, (?:confirm|check|find out) whether"""
)
_ASSURES = re.compile(r"\b(?:will|shall|guarantee)\b(?! (?:not|confirm|check|find))|['’]ll\b", re.IGNORECASE)
FREE = "something free"
_CONCESSIONS = EASIER_PAYMENT | {
    FREE: any_phrase(
        r"""(?<!-)(?<!feel )free, no (?:\w+ )?(?:charge|cost|fee)s?, not charged?, waive\w*, complimentary
        (?:is|are|be) on (?:us|the house), at our (?:own )?(?:expense|cost)"""
    ),
    "a discount": any_phrase(
        r"discount\w*, \w+(?:%| percent) off, rebates?, price[ -]match, (?:match|beat) (?:\w+ ){1,2}price"
    ),
    "a refund": any_phrase(r"refund\w*, money[ -]back"),
    "a guarantee": any_phrase(r"guarantee[ds]?"),
    "something unlimited": any_phrase("unlimited, uncapped, no limits?"),
    "a right to cancel": any_phrase(r"(?:cancel|terminate)\w* (?:\w+ ){0,2}(?:at any time|for convenience)"),
}


def sentences(text: str) -> list[str]:
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [part for start, end in pairwise(ends) if (part := text[start:end].strip())]


def clauses(text: str) -> list[str]:
    return [part for sentence in sentences(text) for part in _CLAUSE_END.split(sentence) if part.strip()]


def plain(text: str) -> str:
    """The words and signs that carry meaning, so that case, spacing and punctuation do not count."""
    return " ".join(re.findall(r"\d+(?:[.,]\d+)+|[^\W_]+|[$£€%]", text.casefold()))


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    """The starts of the words that say what a text is about."""
    words = (re.split("['’]", word)[0] for word in _WORD.findall(text.casefold()))
    telling = (word for word in words if word.isalpha() and word not in _SAYS_NOTHING and len(word) > 2)
    return frozenset(map(stem, telling))


def stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)[:_STEM]


def subject(text: str) -> frozenset[str]:
    """Its stems, less those that every price has."""
    return stems(text) - stems("month year annual cost price fee")


def standards(text: str) -> dict[str, str]:
    """Each certification named, as written, by a key that is the same for "Type II" and "type 2"."""
    found = {}
    for match in _STANDARD.finditer(text):
        key = re.sub(r"\W|/iec", "", match[0].lower())
        key = re.sub(r"^type(?:ii|two)$", "type2", re.sub(r"^type(?:i|one)$", "type1", key))
        found[key] = match[0]
    return found


def without_standards(text: str, filler: str = "x") -> str:
    return _STANDARD.sub(lambda match: filler * len(match[0]), text)


def names(clause: str) -> Iterator[str]:
    """Words whose capitals mark a product, a company, a place or a standard."""
    for word in _WORD.finditer(clause):
        bare = re.split("['’]", word[0])[0]
        before = clause[: word.start()].rstrip(" \"“‘'(")
        opens = not before or before.endswith((":", "|", "."))
        capitalised = bare[1:] != bare[1:].lower() or (bare[0].isupper() and not opens)
        if capitalised and len(bare) > 1 and bare.casefold() not in _CALENDAR | _SAYS_NOTHING:
            yield bare


def provides(clause: str) -> bool:
    return bool(_PROVIDES.search(clause))


def commits(clause: str) -> bool:
    """It says that something is provided, or will be."""
    return provides(clause) or bool(_UNDERTAKES.search(clause))


def speaks_for_seller(clause: str) -> bool:
    return bool(_SELLER_SPEAKS.search(clause)) or commits(clause)


def attributes(clause: str) -> bool:
    """It only reports what the buyer said, as in "You asked whether we hold it"."""
    return bool(_ATTRIBUTES.search(clause)) and not _AS_REQUESTED.search(clause)


def limits(clause: str) -> bool:
    """It says that something is not provided, or not yet."""
    return any(pattern.search(clause) for pattern in (REFUSAL, NOT_YET, _ADMITS))


def only_admits(clause: str) -> bool:
    """A limit with no promise beside it."""
    return limits(clause) and not _ASSURES.search(clause)


def concessions(text: str) -> set[str]:
    return {name for name, pattern in _CONCESSIONS.items() if pattern.search(text)}
