"""Splitting a mail body into the messages quoted in it, and taking off their signatures.

Done line by line, so that time stays linear and a reply typed between quoted lines keeps its author.
"""

import re
from dataclasses import dataclass, field

from transcripts.encoding import clean
from transcripts.names import match_person

_QUOTE_MARKS = re.compile(r"[> ]*")
_ADDRESS = re.compile(r"[<\[(]? ?(?:mailto:)?([\w.+'-]{1,64}@[\w.-]{1,200})")
# "On Tue, 10 Feb 2026 at 11:00, Dana <d@x> wrote:", in English, German, French, Spanish, Portuguese,
# Italian and Dutch. German and Dutch put the verb before the name.
_ATTRIBUTION_START = re.compile(r"(?:On|Am|Le|El|Em|Il|Op) .{0,40}\d")
_VERB = re.compile(r" ?\b(?:wrote|schrieb|a écrit|escribió|escreveu|ha scritto|schreef)\b ?")
_UP_TO_THE_TIME = re.compile(
    r".*(?:\d:\d\d(?: ?[AaPp]\.?[Mm]\b\.?)?(?: Uhr| [A-Z]{3}| ?[+-]\d{4})?|\d{4}\b),? ?"
)
_FROM = re.compile(r"\*{0,2}(?:From|Von|De|Da|Van) ?:\*{0,2} (.+)")
_OTHER_FIELD = re.compile(
    r"\*{0,2}(?:Sent|Date|To|Cc|Bcc|Subject|Importance|Reply-To|Attachments|Gesendet|Datum|An|Betreff|Envoyé|À|Objet"
    r"|Enviado(?: el)?|Fecha|Para|Asunto|Assunto|Inviato|A|Oggetto|Verzonden|Aan|Onderwerp) ?:",
    re.I,
)
_DIVIDER = re.compile(r"[_=-]{8,}|-{2,20} ?[\w' ]{5,40} ?-{2,20}|Begin forwarded message:")
_SIGNATURE = re.compile(
    r"--$|Sent from (?:my|Outlook|Mail)|Get Outlook for|CONFIDENTIAL(?:ITY)?\b|DISCLAIMER\b"
    r"|This (?:e-?mail|message)\b.{0,120}\b(?:confidential|privileged|intended (?:only|solely))"
)
_BANNER = re.compile(r"\W?(?:CAUTION|EXTERNAL|WARNING)\b.{0,60}\b(?:outside|external)", re.I)
_SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm|many|all the) )?(?:best|regards|wishes|thanks|thank you|cheers|sincerely)[,.!]?",
    re.I,
)
_LONGEST_SIGNATURE = 12


@dataclass
class Message:
    name: str
    address: str
    line: int = 1
    rows: list[str] = field(default_factory=list)

    def text(self) -> str:
        rows = [row for row in self.rows if not _BANNER.match(row)]
        end = next((index for index, row in enumerate(rows) if _SIGNATURE.match(row)), len(rows))
        for index in range(max(1, end - _LONGEST_SIGNATURE), end):
            if self._is_signed(rows, index, end):
                end = index - 1 if index > 1 and _SIGN_OFF.fullmatch(rows[index - 1]) else index
                break
        return " ".join(rows[:end])

    def _is_signed(self, rows: list[str], index: int, end: int) -> bool:
        """Whether this row is the sender's name, with no sentence under it."""
        row = rows[index].lstrip("-–— ")
        if (
            len(row) > 80
            or row.endswith((".", "?", "!", ","))
            or not match_person(row, [self.name or self.address])
        ):
            return False
        return not any(below.endswith((".", "?")) and below.count(" ") > 5 for below in rows[index + 1 : end])


def sender_of(text: str) -> tuple[str, str]:
    """The name and address in "Dana <d@x>". Either may be empty."""
    address = _ADDRESS.search(text[:400])
    name = text[: address.start()] if address else text
    return name.strip(" ,\"'*<"), address[1] if address else ""


def split_thread(body: str, newest: Message) -> list[Message]:
    """The messages, newest first."""
    rows = [_unquoted(row) for row in body.split("\n")]
    messages = [newest]
    author_at_depth = {0: newest}
    index = 0
    while index < len(rows):
        depth, text = rows[index]
        if heading := _attribution(rows, index) or _header_block(rows, index):
            sender, length = heading
            messages.append(Message(*sender_of(sender), line=index + 1))
            index += length
            # The quoted text may be one level deeper (Gmail) or level with its heading (Outlook, Apple).
            below = next((row for row in rows[index : index + 5] if row[1]), (depth, ""))
            author_at_depth[max(depth, below[0])] = messages[-1]
            continue
        if text and not _DIVIDER.fullmatch(text):
            if depth not in author_at_depth:
                author_at_depth[depth] = Message("", "", line=index + 1)
                messages.append(author_at_depth[depth])
            author_at_depth[depth].rows.append(text)
        index += 1
    return messages


def _unquoted(row: str) -> tuple[int, str]:
    row = clean(row)
    marks = _QUOTE_MARKS.match(row)
    length = marks.end() if marks else 0
    return row.count(">", 0, length), row[length:]


def _attribution(rows: list[tuple[int, str]], index: int) -> tuple[str, int] | None:
    """The sender in an "On ... wrote:" line, and how many rows it was wrapped over."""
    if not _ATTRIBUTION_START.match(rows[index][1]):
        return None
    for length in (1, 2, 3):
        part = [text for _, text in rows[index : index + length]]
        if not part[-1] or (length > 1 and _ATTRIBUTION_START.match(part[-1])):
            return None
        text = " ".join(part)
        if len(text) < 400 and text.endswith(":") and _VERB.search(text):
            text = _VERB.sub(" ", text.removesuffix(":"))
            address = _ADDRESS.search(text)
            when = _UP_TO_THE_TIME.match(text, 0, address.start() if address else len(text))
            return text[when.end() if when else 0 :].strip(), length
    return None


def _header_block(rows: list[tuple[int, str]], index: int) -> tuple[str, int] | None:
    """The sender in Outlook's From, Sent, To and Subject block, and how many rows it takes."""
    sender = _FROM.match(rows[index][1])
    if not sender:
        return None
    length = fields = 0
    for offset, (_, text) in enumerate(rows[index + 1 : index + 30], 1):
        above = rows[index + offset - 1][1]
        if _OTHER_FIELD.match(text):
            length, fields = offset, fields + 1
        elif text and above and "@" in text and "ubject" not in above[:10]:  # a wrapped list of addresses
            length = offset
        elif text:
            break
    return (sender[1], length + 1) if fields >= 2 else None
