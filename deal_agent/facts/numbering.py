"""Takes the numbers off a sheet's clauses and headings. They mean nothing away from the page."""

import re
from collections.abc import Iterator

_A_MEASURE = r"(?:[KMGT](?:Hz|B|bps|Wh?)|V|W|Ah|HP|Million|Billion|Percent)\b"
_CLAUSE = re.compile(
    r"(?P<mark> *(?:[-*+] )?)(?P<bold>\*\*)?(?:§ ?)?(?P<number>[A-Z\d]\d?(?:\.\d{1,2}){1,3})[.)]?"
    rf"(?P<closed>\*\*)?\s+(?!{_A_MEASURE})(?P<text>[*\"“]*[A-Z].*)"
)
_HEADING = re.compile(
    r"(?P<mark>#+ |\*\*)(?:(?i:section|part|article|clause) \w{1,4}[.:]?(?: [-–—])?|§ ?[\d.]+"
    rf"|\d{{1,2}}(?:\.\d{{1,2}})*[.)]|\d{{1,2}}(?:\.\d{{1,2}})+|[A-Z][.)]|[IVX]+\.)"
    rf" +(?!{_A_MEASURE})(?=[A-Z])"
)
_BARE_HEADING = re.compile(r"(?:#+ )?(?P<number>\d{1,2})\.?\s+(?P<text>[A-Z][^.:]{0,50})")
_LETTERED = re.compile(r"^ *\(?(?:[a-z]|[ivx]{2,4})\)\s+(?=\w)")
_CROSS_REFERENCE = re.compile(r" ?\((?:see|per|under) (?:clause|section|§) ?[\d.]+(?: above| below)?\)", re.I)
_QUESTION_LABEL = re.compile(r"^(#+ |[-*] )?(\*\*)?(?:Q\d*|Question)[:.](?:\*\*(?= ))? +(?=.*\?)")
_ANSWER_LABEL = re.compile(r"(?:^|(?<=\? )|(?<=\?\*\* ))(?:\*\*)?(?:A\d*|Answer):(?:\*\*)? +")


def unnumbered(lines: list[str]) -> Iterator[str]:
    numbers = {found["number"] for line in lines if (found := _CLAUSE.fullmatch(line))}
    # A sheet that numbers its clauses has a first one; "4.5 Stars on every review site" stands alone.
    is_numbered = len(numbers) > 1 and any(number.endswith(".1") for number in numbers)
    for line in lines:
        clause, title = _CLAUSE.fullmatch(line), _BARE_HEADING.fullmatch(line.strip())
        if clause and is_numbered:
            text = clause["text"] if clause["closed"] or not clause["bold"] else f"**{clause['text']}"
            yield from [clause["mark"] + text] if clause["mark"].strip() else ["", text]
        elif title and is_numbered and f"{title['number']}.1" in numbers and not line.startswith("#"):
            yield from ("", f"## {title['text']}", "")
        elif title and is_numbered and line.startswith("#"):
            yield f"{line.split()[0]} {title['text']}"
        else:
            yield _without_labels(line)


def _without_labels(line: str) -> str:
    if heading := _HEADING.match(line):
        line = heading["mark"] + line[heading.end() :]
    if label := _QUESTION_LABEL.match(line):
        still_bold = label[2] if label[0].count("**") == 1 else None
        line = f"{label[1] or ''}{still_bold or ''}{line[label.end() :]}"
    return _ANSWER_LABEL.sub("", _LETTERED.sub("- ", line))


def without_cross_references(text: str) -> str:
    return _CROSS_REFERENCE.sub("", text)
