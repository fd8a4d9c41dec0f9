"""What cannot be read gets one sentence with the file, the cause and the fix."""

import io
import json
import subprocess
import sys

import pytest

from tests.transcripts.builders import paragraph, pdf, word, zipped
from transcripts import TranscriptError, find_transcripts, limits, load_bytes, read_bytes, read_file

TURNS = [{"speaker": "Dana", "text": "Hello."}]
CUE = b"WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nDana: Hello.\n\n"
REFUSED = {
    "is empty": b" \r\n",
    "is audio or video": b"\0\0\0\x20ftypM4A \0\0",
    "is an image": b"\x89PNG\r\n\x1a\n",
    "is binary": bytes(range(256)),
    "is rich text": b"{\\rtf1\\ansi Dana: Hello.}",
    "is a compressed archive": zipped("call.txt", "Dana: Hello."),
    "is an Excel workbook": zipped("xl/workbook.xml", "<a/>"),
    "is an old Office or Outlook file": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "is encrypted": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
    "is an encrypted PDF": pdf(["Dana: Hello."], password="secret"),
    "is a scanned PDF": pdf([]),
    "is a PDF that is cut off": pdf(["Dana: Hello."])[:-200],
    "is a damaged PDF": b"%PDF-1.7\nnothing\n%%EOF",
    "is a Word or ZIP file that is cut off": word(paragraph("Dana: Hello."))[:-30],
    "holds only pictures": word("<w:p><w:r><w:drawing/></w:r></w:p>"),
    "is JSON that is cut off before": json.dumps(TURNS).encode()[:-5],
    "is JSON that is cut off or broken at line 2": b'[{"speaker": "Dana"\n "text": "Hello."}]',
    "is JSON with no speech": b'{"name": "deal-agent", "files": ["a", "b"]}',
    "is cut off in the middle of a cue, at line 8": CUE + b"2\n00:00:03.000 --> 00:0",
    "is cut off inside a quoted cell": b'Speaker,Text\nDana,"Hello, and',
    "holds no speech": b"WEBVTT\n",
    "holds 2 calls": json.dumps(
        [{"date": day, "turns": TURNS} for day in ("2026-01-01", "2026-02-01")]
    ).encode(),
    "holds 3 calls": json.dumps({"callTranscripts": [{}, {}, {}]}).encode(),
    "is a summary with no transcript": b'{"data": {"sentences": null, "summary": {"gist": "x"}}}',
    "is a recorder's summary": b"Quick recap\nPriya objected.\n\nNext steps\nDana to send a quote.",
    'is a transcription job with the status "queued"': b'{"audio_url": "x", "status": "queued"}',
    "is an email with no text": b"From: a@b.example\nSubject: Call\nContent-Type: audio/mpeg\n\nAAAA",
    "is nested more than 100 levels": b"[" * 100_000,
    "is nested more than 100": b'{"a":' * 101 + b"1" + b"}" * 101,
    "is nested more than": word("<w:sdt>" * 200 + "</w:sdt>" * 200),
    "is nested more": b"<html>" + b"<blockquote>" * 200,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_the_cause_and_the_fix_are_named(cause):
    with pytest.raises(TranscriptError) as refusal:
        read_bytes(REFUSED[cause], "call.dat")
    problem, fix = str(refusal.value).split("; ")
    assert problem.startswith(f"call.dat {cause}")
    assert fix.endswith(".")


def test_entities_in_a_word_file_are_never_expanded():
    xml = '<!DOCTYPE d [<!ENTITY a "Dana: Hello.">]><document><p><t>&a;</t></p></document>'
    with pytest.raises(TranscriptError, match="damaged"):
        read_bytes(zipped("word/document.xml", xml))


@pytest.mark.parametrize(
    ("limit", "value", "data", "message"),
    [
        ("MAX_FILE_BYTES", 5, b"Dana: Hello.", "larger than the limit"),
        ("MAX_TEXT_CHARACTERS", 5, b"Dana: Hello.", "limit of 5 characters"),
        ("MAX_TEXT_CHARACTERS", 5, json.dumps(TURNS).encode(), "limit of 5 characters"),
        ("MAX_LINES", 2, CUE, "2 lines"),
        ("MAX_VALUES", 2, json.dumps(TURNS).encode(), "more than 2 JSON values"),
        ("MAX_UNPACKED_BYTES", 1000, word(paragraph("Dana: " + "no " * 1000)), "unpacks to more than"),
        ("MAX_TAGS", 3, word(paragraph("Dana: Hello.")), "3 tags"),
        ("MAX_PAGES", 1, pdf(["Dana: Hello."], ["Priya: Hi."]), "limit of 1 pages"),
        ("MAX_PDF_CONTENT_BYTES", 10, pdf(["Dana: Hello."]), "unpacked content"),
        ("MAX_SPEAKERS", 1, b"Dana: Hello.\nPriya: Hi.", "more than 1 speakers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_refuses_a_file_that_is_otherwise_fine(monkeypatch, limit, value, data, message):
    assert read_bytes(data).turns[0].speaker == "Dana"
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(TranscriptError, match=message):
        read_bytes(data)


def test_an_endless_stream_is_not_read_to_its_end(monkeypatch):
    class Endless(io.RawIOBase):
        def read(self, size=-1):
            return b"x" * size

    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2 * limits.MB)
    with pytest.raises(TranscriptError, match="The input is larger than the limit of 2 MB"):
        load_bytes(Endless())


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(TranscriptError, match=r"nope\.txt does not exist"):
        read_file(tmp_path / "nope.txt")
    with pytest.raises(TranscriptError, match="is a folder"):
        read_file(tmp_path)


def test_a_folder_gives_its_calls_in_natural_order_without_side_files(tmp_path):
    calls = ["call 2.txt", "call 10.txt", "more/a.transcript.vtt", "more/b.cc.vtt"]
    others = [".DS_Store", ".git/config", "~$call.docx", "more/a.cc.vtt", "more/a.mp4"]
    for name in calls + others:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    (tmp_path / "parties.json").write_text('{"calls": [{"metaData": {}, "parties": []}]}')
    assert find_transcripts(tmp_path) == [tmp_path / name for name in calls]


def test_reading_text_loads_no_document_or_mail_library():
    script = "import sys, transcripts; transcripts.read_bytes(b'Dana: Hi.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"pypdf", "docx", "email", "xml.etree", "html.parser"} & set(loaded.split())
