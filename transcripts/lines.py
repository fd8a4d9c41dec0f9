"""A text file as numbered lines, with Markdown's marks taken off."""

import re
from dataclasses import dataclass

from transcripts import limits
from transcripts.encoding import visible

_MARKDOWN_SIGN = re.compile(r"^.{0,30}(?:\*\*[\w\[(]|__[^\W_])|^#{1,6} ", re.M)
_HEADING = re.compile(r"#{1,6} |[=-]{2,20} (?=.{1,100} [=-]{2,20}$)")
_HEADING_TAIL = re.compile(r" (?:\{#[^{}]{0,80}\}|[#=-]{2,20})$")
_BULLET = re.compile(r"(?:[-*+•◦▪●–]|>{1,2}|\d{1,5}[.)]) (?:\[[ xX]\] )?")
_BOLD_LEAD = re.compile(r"(\*\*[^*]{1,160}\*\*) ")
_LINK = re.compile(r"\[([^\[\]]{1,300})\]\((?:https?:|mailto:|#)[^()\s]{0,2000}\)")
_EMPHASIS = re.compile(r"(?<![\w\\*])([*_`])(?=\S)([^*_`]{1,1000})(?<=[^\s\\])\1(?![\w*])")
_STRONG = re.compile(r"(?<![\\*])\*\*(?=[^*]|\*[^*]|$)|(?<!\w)__(?=[^\W_])|(?<=[^\s_])__(?!\w)")
_INLINE_HTML = re.compile(r"<br ?/?>|</?(?:b|i|u|em|strong)>|<!--[^<>]{0,500}-->|&nbsp;|\\$")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_RULE = re.compile(r"(?:[-=_*~─━═—] ?){3,200}|```\w*")
_SENTENCE_END = tuple(".?!…\"”’')]。？！—–-")


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    """With single spaces, and without a heading's marks."""
    bullet: str = ""
    """The list or quote mark that came before `text`."""
    heading: bool = False
    gap: int = 0
    """Where in `text` a tab, or the end of a bold opening, stood. Zero if nowhere."""
    wide: bool = False
    """Whether several spaces came before the last word."""

    @property
    def is_rule(self) -> bool:
        return bool(_RULE.fullmatch(self.bullet + self.text))

    @property
    def ends_sentence(self) -> bool:
        return self.text.endswith(_SENTENCE_END)


def looks_like_markdown(text: str) -> bool:
    return bool(_MARKDOWN_SIGN.search(text[:20_000]))


def split_lines(text: str, *, markdown: bool) -> list[Line]:
    """Every line, blank ones included. Asterisks and backslashes are markup only in Markdown."""
    check_length(text)
    return [_line(number, raw, markdown) for number, raw in enumerate(visible(text).split("\n"), 1)]


def check_length(text: str) -> None:
    if len(text) > limits.MAX_TEXT_CHARACTERS or text.count("\n") > limits.MAX_LINES:
        raise limits.too_long()


def _line(number: int, raw: str, markdown: bool) -> Line:
    text = " ".join(raw.split())
    if not text or _RULE.fullmatch(text):
        return Line(number, text)
    if heading := _HEADING.match(text):
        text = _HEADING_TAIL.sub("", text[heading.end() :])
    bullet = mark[0] if (mark := _BULLET.match(text)) else ""
    text = text[len(bullet) :]

    lead = " ".join(raw.strip().rpartition("\t")[0].split())[len(bullet) :]
    if markdown:
        bold = _BOLD_LEAD.match(text)
        lead, text = _unmarked(bold[1] if bold else lead), _unmarked(text)
    wide = raw.rstrip().rpartition(" ")[0].endswith(" ")
    return Line(number, text, bullet, bool(heading), len(lead), wide)


def _unmarked(text: str) -> str:
    text = _STRONG.sub("", _LINK.sub(r"\1", _INLINE_HTML.sub(_tag_replacement, text)))
    return " ".join(_ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", text)).split())


def _tag_replacement(tag: re.Match[str]) -> str:
    return " " if tag[0].startswith(("<br", "&")) else ""
