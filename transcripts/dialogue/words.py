"""Telling a speaker's name from the other things that start a line."""

import re
from functools import lru_cache

from transcripts.dates import find_date
from transcripts.labels import PARTICLES, is_role, is_stand_in, parse_label


def _phrases(text: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in text.split(","))


TITLE_FIELDS = _phrases("title, meeting title, call title, call, meeting, subject, topic, meeting name")
DATE_FIELDS = _phrases(
    """date, call date, meeting date, date of call, date and time, date time, datetime, when, recorded,
    recorded on, recorded at, recording date, started, start, start time, time, held on, datum, fecha"""
)
ATTENDEE_FIELDS = _phrases(
    """attendees, participants, speakers, present, people, invited, invitees, in attendance, attending,
    on the call, meeting participants, call participants, meeting attendees, who"""
)
TASK_SECTIONS = _phrases(
    """action items, action item, actions, next steps, next step, suggested next steps, follow up,
    follow ups, follow up actions, follow up items, follow up tasks, to do, to dos, todo, tasks"""
)
SUMMARY_SECTIONS = TASK_SECTIONS | _phrases(
    """summary, call summary, meeting summary, ai summary, executive summary, summary keywords, keywords,
    overview, outline, recap, quick recap, details, note, notes, call notes, meeting notes, rep notes,
    my notes, internal notes, crm notes, post call notes, post call summary, post call analysis, analysis,
    highlights, takeaways, key takeaways, key points, key topics, decisions, outcome, call outcome,
    sentiment, tl dr"""
)
_TOPICS = _phrases(
    """account, agenda, answer, attachments, authority, background, budget, category, cc, company,
    competition, competitor, competitors, concern, concerns, conclusion, context, contract, cost, deadline,
    deal, description, duration, email, example, from, goal, id, industry, issue, item, language, length,
    link, location, need, objection, objections, objective, opportunity, option, page, pain, part, phase,
    phone, plan, platform, point, price, pricing, priority, problem, purpose, question, questions, reason,
    recording, region, requirement, requirements, result, risk, risks, scenario, scope, section, sent,
    setting, size, source, stage, status, step, tags, timeline, timing, to, total, transcript, type, update,
    url, value, version, week, monday, tuesday, wednesday, thursday, friday, saturday, sunday, today,
    tomorrow, http, https, ps, re, fyi"""
)
_NEVER_NAMES = TITLE_FIELDS | DATE_FIELDS | ATTENDEE_FIELDS | SUMMARY_SECTIONS | _TOPICS
_SENTENCE_WORDS = _phrases(
    """a, about, actually, again, also, and, anyway, are, as, at, basically, because, bottom, but, by, bye,
    exactly, finally, first, for, good, great, hello, here, hey, hi, honestly, how, however, i, if, in, is,
    it, its, just, last, let, listen, look, meaning, my, next, no, not, now, oh, ok, okay, on, one, or, our,
    perfect, please, plus, quick, remember, right, second, so, sorry, sure, thank, thanks, that, the, then,
    there, these, third, this, three, two, understood, was, we, well, what, which, why, with, yeah, yep,
    yes, you, your"""
)
_ALSO_GIVEN_NAMES = _phrases("friday, in, monday, my, page, price, so, sunday, you")
_JOINING_WORDS = PARTICLES | {"&", "+", "/", "and", "of", "y"}
_FULL_STOP = re.compile(r"[^\W\d_]{5}\.(?: |$)|[?!;:\"“”=<>{}…。，？！]")
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+")
_SPOKEN = re.compile(
    r"\b(?:i|we|you|me|us|my|our|your|let's|thanks|hi|hello|hey|morning|welcome|yes|yeah|okay|sure)\b|\?",
    re.I,
)
_MOST_WORDS = 6


def field_key(text: str) -> str:
    """A heading or a field's name, without case, punctuation or emoji."""
    return " ".join(re.findall(r"[^\W_]+", text[:80].casefold()))


@lru_cache(maxsize=4096)
def could_name(label: str) -> bool:
    """Whether a label is short, and neither a sentence nor a heading. Its case does not matter."""
    name = parse_label(label).name
    if is_stand_in(name) or _ADDRESS.fullmatch(name):
        return not name.isdigit() or len(name) != 4
    words = field_key(name).split()
    if not words or len(name.split()) > _MOST_WORDS or _FULL_STOP.search(name) or words[0].isdigit():
        return False
    if any(map(str.isdigit, name)) and find_date(name):
        return False
    if " ".join(words) in _NEVER_NAMES:
        return False
    if words[0] in _ALSO_GIVEN_NAMES and name.istitle() and len(words) > 1:
        return not any(
            word in _NEVER_NAMES or word in _SENTENCE_WORDS or word.isdigit() for word in words[1:]
        )
    if words[0] in _TOPICS and not is_role(name):
        return False
    # "A. Raman", "IT Director" and "So-yeon" do not open a sentence.
    opener = re.split(r"['’ ,]", name)[0]
    return opener.lower() not in _SENTENCE_WORDS or opener == "IT" or name.startswith("The ")


def looks_like_name(label: str) -> bool:
    """Whether a label is written as names are: capitalised, where its script has capitals."""
    if not could_name(label):
        return False
    name = parse_label(label).name
    if is_stand_in(name) or _ADDRESS.fullmatch(name):
        return len(name) > 1 or not name.islower()
    words = name.split()
    if re.search(r"[$€£%]", name):
        return False
    if words[-1].casefold() in _NEVER_NAMES - {"page", "price", "to"}:  # "Deal Stage", "Close Date"
        return False
    return not words[-1].islower() and all(not word.islower() or word in _JOINING_WORDS for word in words)


def sounds_spoken(text: str) -> bool:
    """People in a call say "I", "we" and "you"; summaries and task lists do not."""
    return bool(_SPOKEN.search(text[:2000]))


def looks_like_value(text: str) -> bool:
    """Whether text is a header's value, such as "Halden Freight" or "$84,000", and not a sentence."""
    words = text[:300].split()
    if not words or sounds_spoken(text) or words[0].lower().strip(",.") in _SENTENCE_WORDS:
        return False
    lower_case = sum(word.islower() and word not in _JOINING_WORDS for word in words)
    ends_sentence = text.endswith((".", "!")) and not text.endswith((" Inc.", " Ltd.", " Co.", " Corp."))
    return lower_case <= len(words) / 2 and not ends_sentence
