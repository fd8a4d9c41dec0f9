"""Turns text into the terms that are matched: stems and figures, without the commonest words."""

import datetime as dt
import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from memory.figures import Figure, find_figures

_COMMONEST = """
    a about after again all also am an and any anyone anything are as at be because been before being
    between both but by can could did do does doing done during each ever few for from get got had has have
    having he her here hers herself him himself his how i if in into is it its itself just many me might
    more most much must my myself no nor not of oh ok okay on once only or other our ours out own really
    same shall she should so some something such than that the their theirs them themselves then there these
    they this those through to too uh um up us very was we were what when where whether which while who whom
    whose why will with would yeah yes yet you your yours arent cant couldnt didnt doesnt dont hadnt hasnt
    havent isnt shouldnt wasnt werent wont wouldnt
"""
STOP_WORDS = frozenset(_COMMONEST.split())

# A stemmer joins "pay" and "paying", but cannot know that "paid" is the same verb.
_IRREGULAR = """begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children, choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten,
    fall fell fallen, feel felt, find found, fly flew flown, forget forgot forgotten, freeze froze frozen,
    give gave given, go went gone, grow grew grown, hear heard, hold held, keep kept, know knew known,
    lead led, leave left, lose lost, make made, mean meant, meet met, pay paid, rise rose risen, run ran,
    say said, see saw seen, sell sold, send sent, show shown, speak spoke spoken, spend spent, stand stood,
    take took taken, teach taught, tell told, think thought, understand understood, win won,
    write wrote written"""
_BASE_FORM = {form: forms.split()[0] for forms in _IRREGULAR.split(",") for form in forms.split()}

# Chinese and Japanese are written without spaces, so each character is a term.
_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+|\d+(?:[.,]\d+)*")
_CONTRACTION = re.compile(r"(?<=\w)['’](?:s|d|m|ll|re|ve)\b|(?<=n)['’](?=t\b)")
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")
_MAY_HOLD_A_FIGURE = re.compile(
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|million)|teen|ty\b"
)

_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()


def words(text: str) -> list[str]:
    """In lower case, without accents or the tails of contractions."""
    return _WORD.findall(_CONTRACTION.sub("", _plain(text).casefold()))


def terms(text: str) -> list[str]:
    figures = (each for each in _figures(_plain(text)) if not each.text.isdecimal())
    return [*_stems_in(text), *map(_figure_term, figures)]


def query_terms(query: str) -> list[str]:
    """A figure is its value alone, so that it matches in full however the speaker put it."""
    rest = _plain(query)
    figures = _figures(rest)
    for figure in reversed(figures):
        rest = f"{rest[: figure.start]} {rest[figure.end :]}"
    return [*_stems_in(rest), *map(_figure_term, figures)]


def stems(listed: str) -> frozenset[str]:
    return frozenset(map(stem, listed.split()))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(_BASE_FORM.get(word, word)))


def _plain(text: str) -> str:
    return text if text.isascii() else _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text))


def _stems_in(text: str) -> list[str]:
    # Digits are a figure even inside a name, so that "SOC2" matches "SOC 2".
    return [f"={word}" if word.isdecimal() else stem(word) for word in words(text) if word not in STOP_WORDS]


def _figures(text: str) -> list[Figure]:
    if not _MAY_HOLD_A_FIGURE.search(text.lower()):
        return []
    # Dates are left to the time search, so any day will do; "one" is more often a pronoun than a figure.
    return [
        each for each in find_figures(text, dt.date(2000, 1, 1)) if each.kind != "date" and each.value > 1
    ]


def _figure_term(figure: Figure) -> str:
    """The same for "$60k", "60,000" and "sixty thousand"."""
    return f"={figure.value.normalize():f}{' days' if figure.kind == 'duration' else ''}"
