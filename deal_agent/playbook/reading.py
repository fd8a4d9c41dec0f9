"""Reads a rep's correction into rules. What code cannot enforce is kept, in their words, as guidance."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from deal_agent.playbook.bounds import PERMISSION, limits_in
from deal_agent.playbook.clauses import Clause, clauses_in, quoted_in
from deal_agent.playbook.model import Form, RuleKind
from deal_agent.playbook.phrases import telling
from deal_agent.playbook.terms import Term, terms_meant

_LONGEST_PHRASE = 12  # words
_COURTESY = r"(?:(?:please|also|just|and|always|(?:we|you) (?:should|must|need to|can|may)|we|you)\ )*"
_BAN = r"""(?:never|don'?t|do\ not|(?:should|must|can|wo)(?:\ ?not|n'?t)|can't|stop|avoid|no\ more|without)
    (?:\ ever)?"""
_OMITTING = (
    r"mention(?:ing)?|talk(?:ing)?\ about|bring(?:ing)?\ up|refer(?:ring)?\ to|discuss(?:ing)?|nam(?:e|ing)"
)
_CLAIMING = r"""say(?:ing)?|us(?:e|ing)|claim(?:ing)?|writ(?:e|ing)|stat(?:e|ing)|promis(?:e|ing)
    |offer(?:ing)?|guarantee(?:ing)?|includ(?:e|ing)|imply(?:ing)?|commit\ to|agree\ to|giv(?:e|ing)
    |throw(?:ing)?\ in|tell(?:ing)?\ (?:them|customers|buyers|prospects|anyone)
    |(?:call|describ)(?:e|ing)?\ (?:it|us|ourselves|anything|(?:the|our)\ \w+)(?:\ as)?"""
_RAISING = r"""mention|include|highlight|offer|point\ out|bring\ up|(?:lead|open|start)\ with|stress
    |emphasi[sz]e|say|state|claim|note|add|cite|promise|guarantee|confirm|explain|suggest|propose|pitch
    |throw\ in|give\ them|talk\ about
    |(?:tell|remind|assure|reassure)\ (?:them|customers|buyers|the\ \w+)(?:\ about|\ of)?
    |let\ them\ know(?:\ about)?|put\ in|write"""
_FLAGS = re.IGNORECASE | re.VERBOSE

_BANNED = re.compile(
    rf"{_COURTESY}{_BAN}\ (?:(?P<omit>{_OMITTING})|{_CLAIMING})[:,]?\ (?P<what>.+)"
    rf"|{_COURTESY}(?P<drop>leave\ out|omit|skip|remove|no\ mention\ of)\ (?P<subject>.+)"
    rf"|{_COURTESY}(?:avoid|ban|(?:drop|lose|cut)(?=\ the\ (?:word|phrase|term)|\ [\"']))\ (?P<words>.+)",
    _FLAGS,
)
_RAISED = re.compile(
    rf"""{_COURTESY}(?:(?:make\ sure|be\ sure|remember|(?:do\ not|don'?t|never)\ forget|feel\ free
    |it(?:'?s|\ is)\ (?:fine|ok|okay))\ (?:to\ |you\ |we\ )?)?
    (?:always\ )?(?:{_RAISING})[:,]?\ (?P<what>.+)""",
    _FLAGS,
)
_SWAPS = [
    re.compile(pattern, _FLAGS)
    for pattern in (
        rf"{_COURTESY}(?:say|use|write)\ (?P<new>.+?),?\ (?:instead\ of|rather\ than|not|never)\ (?P<old>.+)",
        rf"{_COURTESY}(?:replace|swap)\ (?P<old>.+?)\ (?:with|for|by)\ (?P<new>.+)",
    )
]
_INSTEAD = re.compile(r"(?:say|use|write) (?P<new>.+) instead$", re.IGNORECASE)
_OCCASION = r"""when(?:ever)?|if|any\ ?time|in\ response\ to
    |for(?=\ [\w\ ]+\ (?:objection|concern|question)s?\b)
    |(?:to|for)\ (?:buyers|customers|prospects|anyone|people)(?:\ who)?
    |on(?=\ \w+\ (?:objection|concern)s?\b)"""
_OCCASION_FIRST = re.compile(
    rf"(?:{_OCCASION})\ (?P<when>.+?)(?:,\ |\ (?=always|mention|offer\ ))(?:then\ )?(?P<what>.+)", _FLAGS
)
_OCCASION_LAST = re.compile(rf"(?P<what>.+?),?\ (?:{_OCCASION})\ (?P<when>.+)", _FLAGS)
_ABOUT_THE_OCCASION = re.compile(
    r"""\b(?:they(?:'re)?|their|the|an?|is|are|it|about|on|over|of|with|someone|anyone
    |there(?:'s)?|ha(?:s|ve)|seems?
    |(?:buyer|customer|prospect|client)(?:'?s)?|worr\w+|concern\w*|ask\w*|rais\w+|mention\w*|object\w*|nervous
    |afraid|fears?|question\w*|doubts?|hesita\w+|complain\w*|issues?|push\w*\ back|(?:come|bring)s?\ up|says?
    |cares?|unsure|anxious|gets?|for|too|that)\b""",
    _FLAGS,
)
_LEAD_IN = re.compile(
    r"""(?:(?:the\ (?:word|phrase|term|expression)s?|(?:words|phrases)\ like|that|them|to\ be|any
    |anything\ about|we(?:'re|'ve|\ are|\ have|\ hold)|it(?:'s|\ is)
    |(?:the|our)\ (?:product|platform)\ is|an?|the|our)\ )+""",
    _FLAGS,
)
_TAIL = re.compile(
    r"""(?:,?\ (?:again|ever|anywhere|any\ ?more|at\ all|please|now|too|as\ well|up\ ?front|early|first
    |(?:in|from|to|on)\ (?:an?\ |the\ |any\ |every\ |all\ |our\ |this\ |future\ )?
    (?:proposal|draft|document|customer|buyer|prospect|deal|writing)s?))+$|,\ (?:it|that|they|we)\b.*""",
    _FLAGS,
)
_QUALIFIED = re.compile(r"\b(?:unless|except|until|before|without|when(?:ever)?|if)\b", re.IGNORECASE)


@dataclass
class Correction:
    forms: list[Form] = field(default_factory=list)
    allowed_terms: list[Term] = field(default_factory=list)
    allowed_words: list[str] = field(default_factory=list)
    """What the rep now says is fine, which counts against the rules that forbid it."""


def read_correction(text: str, today: dt.date) -> Correction:
    correction, clauses = Correction(), clauses_in(text, today)
    unread = []
    for clause in clauses:
        last = correction.forms[-1] if correction.forms else None
        if last and last.kind == "avoid" and (swap := _INSTEAD.match(clause.text)):
            changes = {"instead": _bare(swap["new"]), "text": f"{last.text} {_sentence(clause)}"}
            correction.forms[-1] = last.model_copy(update=changes)
        elif PERMISSION.search(clause.text) and not clause.negated:
            _permit(clause, correction, today)
        elif forms := forms_in(clause, today):
            correction.forms += forms
        else:
            unread.append(clause)
    if len(unread) == len(clauses):
        return Correction([Form(kind="guidance", text=" ".join(text.split()))])
    # Beside a rule, a remark such as "they hated it" is its reason, and stays in the episode.
    correction.forms += [Form(kind="guidance", text=_sentence(each)) for each in unread if each.is_a_request]
    return correction


def forms_in(clause: Clause, today: dt.date) -> list[Form]:
    text = _sentence(clause)
    if limits := list(limits_in(clause, today)):
        return [Form(kind="limit", text=text, limit=limit, condition=narrowed) for limit, narrowed in limits]
    if terms_meant(clause.text, today) and not quoted_in(clause.text):
        return []
    for pattern in _SWAPS:
        if (swap := pattern.match(clause.text)) and (old := _bare(swap["old"])):
            return [Form(kind="avoid", text=text, phrase=old, instead=_bare(swap["new"]))]
    return list(_bans(clause, text)) or list(_mention(clause, text))


def raised_in(text: str) -> str | None:
    """What a request such as "say that we host in Frankfurt" asks to have said."""
    found = _RAISED.match(text)
    if found is None:
        return None
    return next(iter(quoted_in(found["what"])), re.sub(r"(?i)^that ", "", _TAIL.sub("", found["what"])))


def _permit(clause: Clause, correction: Correction, today: dt.date) -> None:
    text = _sentence(clause)
    if limits := list(limits_in(clause, today)):
        correction.forms += [Form(kind="limit", text=text, limit=each, condition=c) for each, c in limits]
    elif terms := terms_meant(clause.text, today):
        correction.allowed_terms += terms
    else:
        correction.allowed_words.append(clause.text)


def _bans(clause: Clause, text: str) -> Iterator[Form]:
    found = _BANNED.match(f"never {clause.text}" if clause.follows_a_ban else clause.text)
    if found is None:
        return
    what = found["what"] or found["subject"] or found["words"]
    kind: RuleKind = "omit" if found["omit"] or found["drop"] else "avoid"
    if _QUALIFIED.search(re.sub(r"\"[^\"]*\"", "", what)):
        return
    phrases = quoted_in(what) or [
        _bare(each) for each in re.split(r",? (?:n?or|and) |, ", _TAIL.sub("", what))
    ]
    if all(telling(each) and len(each.split()) <= _LONGEST_PHRASE for each in phrases):
        for phrase in phrases:
            own_text = (
                text if len(phrases) == 1 else f'Never {"mention" if kind == "omit" else "say"} "{phrase}".'
            )
            yield Form(kind=kind, text=own_text, phrase=phrase)


def _mention(clause: Clause, text: str) -> Iterator[Form]:
    occasion = _OCCASION_FIRST.match(clause.text) or _OCCASION_LAST.match(clause.text)
    phrase = raised_in(occasion["what"] if occasion else clause.text)
    if clause.follows_a_ban or not phrase or not telling(phrase) or _QUALIFIED.search(phrase):
        return
    concerns = re.split(r",? or |, ", occasion["when"]) if occasion else []
    triggers = [" ".join(_ABOUT_THE_OCCASION.sub(" ", each).split()).lower() for each in concerns]
    if all(map(telling, triggers)):
        yield Form(kind="mention", text=text, phrase=phrase, triggers=tuple(triggers))


def _bare(words: str) -> str:
    if quoted := quoted_in(words):
        return quoted[0]
    words = _TAIL.sub("", words.strip())
    lead_in = _LEAD_IN.match(words)
    return words[lead_in.end() :] if lead_in else words


def _sentence(clause: Clause) -> str:
    words = f"Never: {clause.text}" if clause.follows_a_ban else clause.text
    return f"{words[0].upper()}{words[1:]}."
