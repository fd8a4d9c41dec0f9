"""What a sentence asserts: whose voice it is in, and what it promises, concedes, admits or certifies."""

import re

from deal_agent.text.phrases import any_phrase
from deal_agent.text.qualifiers import EASIER_PAYMENT, NOT_YET, REFUSAL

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
_COMMITS = any_phrase(
    r"""guarantee[ds]?, includ(?:es|ed), support(?:s|ed), provides, offers, delivers, integrates, comes with
    works (?:with|offline|on|in), certified, compliant, accredited, waived?, \d+% (?:off|discount)
    we (?:\w+ )?(?:support|provide|offer|deliver|integrate|hold|have|include|match|commit)
    (?:price|fee|total|rate|discount|investment)s? (?:is|are|of|comes?), (?:is|are) free
    will, shall, \w+['’]ll, we (?:\w+ )?(?:meet|can)"""
)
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


def commits(clause: str) -> bool:
    """It says that something is provided, or will be."""
    return bool(_COMMITS.search(clause))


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
