"""An email, with the earlier messages quoted inside it. Each message is a turn, oldest first."""

import quopri
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from transcripts import limits
from transcripts.dates import find_date
from transcripts.draft import Draft, Piece
from transcripts.errors import UnreadableError
from transcripts.formats.mail_thread import Message, sender_of, split_thread
from transcripts.labels import parse_label
from transcripts.lines import check_length
from transcripts.source import Source

if TYPE_CHECKING:
    import email.message

_HEADER = re.compile(r"^([A-Za-z][\w-]{0,60}):", re.M)
_SUBJECT_PREFIX = re.compile(r"^(?:(?:re|fwd?|aw|wg|tr|rv) ?: ?){1,20}", re.I)
_FREE_MAIL = re.compile(r"(?:gmail|googlemail|outlook|hotmail|yahoo|icloud|proton(?:mail)?|aol|gmx)\.")


def read(source: Source) -> Draft | None:
    text = source.text.lstrip()
    head = text[:100_000].partition("\n\n")[0]
    fields = {name.lower() for name in _HEADER.findall(head)}
    if "from" not in fields or not fields & {"date", "sent", "message-id", "subject"}:
        return None
    if text.startswith("From ") and re.search(r"\n\nFrom \S+ .{20,40}\n[\w-]+:", text):
        raise UnreadableError(
            "is a mailbox of several emails; save the thread's last message as an .eml file"
        )

    # Imported here because the package is slow to load and few files need it.
    from email import message_from_string

    if text.count("boundary=") > limits.MAX_NESTING:
        raise limits.too_deep()
    try:
        mail = message_from_string(text)
        body = _body(mail)
    except RecursionError:
        raise limits.too_deep() from None
    check_length(body)
    messages = split_thread(body, Message(*sender_of(_header(mail, "from"))))

    draft = Draft("email", whole_turns=True, title=_SUBJECT_PREFIX.sub("", _header(mail, "subject")))
    draft.dates.append(find_date(_header(mail, "date") or _header(mail, "sent")))
    names = {message.address.lower(): message.name for message in messages if message.name}
    for message in reversed(messages):
        label = message.name or (message.address and names.get(message.address.lower(), message.address))
        draft.pieces.append(Piece(label, message.text(), None, message.line))
        domain = message.address.lower().partition("@")[2]
        if domain and not _FREE_MAIL.match(domain):
            draft.attendees.append(replace(parse_label(label), company=domain))
    return draft


def _header(mail: "email.message.Message", name: str) -> str:
    from email.errors import HeaderParseError
    from email.header import decode_header, make_header

    raw = " ".join(str(mail.get(name, ""))[:1000].split())
    try:
        return str(make_header(decode_header(raw))) if "=?" in raw else raw
    except (HeaderParseError, LookupError, ValueError):
        return raw


def _body(mail: "email.message.Message") -> str:
    from transcripts.documents.html import html_text

    kind = mail.get_content_type()
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        raise UnreadableError("is an encrypted email; open it in your mail program and save the text")
    parts = [part for part in mail.walk() if part.get_content_disposition() != "attachment"]
    for wanted in ("text/plain", "text/html"):
        for part in parts:
            if part.get_content_type() == wanted and (text := _decoded(part)).strip():
                return html_text(text) if wanted == "text/html" else text
    raise UnreadableError("is an email with no text; if the transcript is attached, save it and give that")


def _decoded(part: "email.message.Message") -> str:
    transfer = str(part.get("content-transfer-encoding", "")).strip().lower()
    if transfer not in ("base64", "quoted-printable"):
        return str(part.get_payload())  # decoded with the rest of the file
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    charset = part.get_content_charset() or "utf-8"
    try:
        if transfer == "quoted-printable":  # get_payload garbles any accents typed in by hand
            data = quopri.decodestring(str(part.get_payload()).encode(charset, "replace"))
        text = data.decode(charset, "replace")
    except (LookupError, ValueError):
        text = data.decode("utf-8", "replace")
    return text.replace("\r\n", "\n")
