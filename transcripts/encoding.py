"""Bytes to text, and text to its one canonical spelling."""

import codecs
import re
import unicodedata

from transcripts.errors import UnreadableError, naming

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_MEDIA = re.compile(
    rb"ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]|RIFF....(WAVE|AVI )|\0...ftyp"
    rb"|\x1aE\xdf\xa3|#!AMR\n|\xff[\xf1-\xfb]",
    re.DOTALL,
)
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", re.DOTALL)
_ARCHIVE = re.compile(rb"PK\x03\x04|\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh[1-9]1AY")
_NEVER_IN_TEXT = re.compile(r"[\x00-\x06\x0e-\x19]")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
# Controls that are not white space, soft hyphens, zero-width spaces, direction marks, BOMs, lone surrogates.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f"
    r"\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
)
# Normalising reorders a run of accents in quadratic time, and no script stacks this many.
_ACCENT_PILE = re.compile(r"([^\w\x00-\x7f]{32})(?=[^\w\x00-\x7f])")
_SAMPLE = 8192


def decode_text(data: bytes, name: str) -> str:
    """The text of a file however it was saved, with "\\n" line ends and no byte order mark."""
    with naming(name):
        return decode(data)[0]


def decode(data: bytes) -> tuple[str, list[str]]:
    """The text, and warnings about any guess that was needed."""
    _refuse_known_binary(data)
    text, warnings = _decode(data)
    text = text.rstrip("\0\x1a")  # padding, and the end-of-file mark of DOS
    sample = text[:_SAMPLE]
    if len(_NEVER_IN_TEXT.findall(sample)) > max(1, len(sample) // 50):
        raise UnreadableError("is binary or encrypted, not text; export it as text, DOCX or PDF")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff"), warnings


def visible(text: str) -> str:
    """NFC text without control or invisible characters. White space is left as it is."""
    text = _INVISIBLE.sub("", _TERMINAL_CODE.sub("", text))
    if text.isascii():
        return text
    parts = _ACCENT_PILE.sub("\\1\0", text).split("\0")
    return "".join(unicodedata.normalize("NFC", part) for part in parts)


def clean(text: str) -> str:
    """Visible text on one line, with single spaces."""
    return " ".join(visible(text).split())


def _refuse_known_binary(data: bytes) -> None:
    if _MEDIA.match(data):
        raise UnreadableError("is audio or video; transcribe it first, or export the recorder's transcript")
    if _IMAGE.match(data):
        raise UnreadableError("is an image; run OCR on it, or export the original as text")
    if _ARCHIVE.match(data):
        raise UnreadableError("is a compressed archive; unpack it and give the files inside")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableError("is encrypted; remove its password and save it again")
        raise UnreadableError("is an old Office or Outlook file; save it as DOCX, CSV or EML")
    if data.startswith(b"{\\rtf"):
        raise UnreadableError("is rich text (RTF); save it as plain text or DOCX")
    if data.startswith((b"-----BEGIN PGP MESSAGE", b"age-encryption.org/", b"Salted__")):
        raise UnreadableError("is encrypted; decrypt it first")


def _decode(data: bytes) -> tuple[str, list[str]]:
    if wide := _wide_encoding(data):
        try:
            return data.decode(wide), []
        except UnicodeDecodeError:
            raise UnreadableError("is cut off or damaged; export it again") from None
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8"), []
    except UnicodeDecodeError:
        pass
    # Stray bytes in a UTF-8 file must not garble every other accent in it.
    mostly = data.decode("utf-8", "replace")
    broken = mostly.count("\ufffd")
    if len(mostly) - len(mostly.encode("ascii", "ignore")) >= 2 * broken:
        return data.decode("utf-8", _STRAY_BYTES), ["Some bytes are not UTF-8; check any accented letters."]
    encoding, called = ("mac-roman", "Mac Roman") if _is_mac_roman(data) else ("cp1252", "Windows-1252")
    warning = f"The file is not UTF-8 and was read as {called}; check any accented letters."
    return data.decode(encoding, "replace"), [warning]


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero in every other byte.
    sample = data[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) < len(sample) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _is_mac_roman(data: bytes) -> bool:
    """Inside a lower-case word, Mac Roman's accents and apostrophe would be nonsense in Windows-1252."""
    sample = data[: 16 * _SAMPLE]
    mac = re.findall(rb"[a-z][\x87-\x90\x98\x99\x9b\x9d\x9f\xd5][a-z]", sample)
    windows = re.findall(rb"[a-z][\x92\xe0-\xff]", sample)
    return len(mac) > len(windows)


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


_STRAY_BYTES = "transcripts.stray-bytes"
codecs.register_error(_STRAY_BYTES, _read_as_windows)
