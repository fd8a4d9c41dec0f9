"""Generated calls read back as written, and no bytes give anything but a transcript or our error."""

import csv
import html
import io
import json
import textwrap
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.transcripts.builders import paragraph, word
from transcripts import TranscriptError, document_text, read_bytes


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        phases=[Phase.generate],  # shrinking a failure takes minutes
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


NAMES = [
    "Dana Whitfield",
    "Tomás Okafor",
    "Siobhán O'Neil",
    "Anna van der Berg",
    "李明",
    "Speaker 2",
    "Priya",
]
WORDS = [
    *("we", "need", "SOC 2", "by", "10:30", "on", "Friday", "price", "$84,000", "R&D", "<5%", '"hard"'),
    *("can’t", "thing:", "naïve", "予算", "no,", "-", "(maybe)", "50/50", "a|b", "it's;", "👍"),
]
SPEECH = st.lists(st.sampled_from(WORDS), min_size=1, max_size=25).map(lambda words: f"We {' '.join(words)}.")


@st.composite
def calls(draw):
    """Speaker, speech and seconds. Nobody speaks twice running, and the first speaker returns."""
    cast = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True))
    speakers = [*cast, *cast[: draw(st.integers(1, len(cast)))]]
    gap = draw(st.integers(1, 1500))
    return [(name, draw(SPEECH), n * gap) for n, name in enumerate(speakers)]


def short(at):
    return f"{at // 3600}:{at // 60 % 60:02}:{at % 60:02}" if at >= 3600 else f"{at // 60}:{at % 60:02}"


def long(at):
    return f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}"


def wrapped(text, width=30):
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def cues(call, head, mark, payload):
    pieces = [(name, part, at, n) for name, text, at in call for n, part in enumerate(wrapped(text))]
    return head + "".join(
        f"{count}\n{long(at)}{mark}000 --> {long(at)}{mark}900\n{payload(name, part, n)}\n\n"
        for count, (name, part, at, n) in enumerate(pieces, 1)
    )


def table(call, delimiter):
    text = io.StringIO()
    rows = [("Speaker", "Text", "Start"), *((name, said, long(at)) for name, said, at in call)]
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def each(template, head=""):
    return lambda call: (
        head
        + "".join(
            template.format(
                name=name, text=text, short=short(at), long=long(at), rows="\n".join(wrapped(text, 60))
            )
            for name, text, at in call
        )
    )


RENDERERS = {
    "zoom": lambda call: cues(call, "WEBVTT\n\n", ".", lambda name, text, _: f"{name}: {text}"),
    "teams vtt": lambda call: cues(
        call, "WEBVTT\n\n", ".", lambda name, text, _: f"<v {html.escape(name)}>{html.escape(text)}</v>"
    ),
    "otter srt": lambda call: cues(call, "", ",", lambda name, text, n: text if n else f"{name}: {text}"),
    "teams docx": lambda call: word(
        "".join(paragraph(f"\n{n}   {short(at)}\n{text}") for n, text, at in call)
    ),
    "zoom captions": each("[{name}] {long}\n{text}\n\n"),
    "otter": each("{name}  {short}  \n{text}\n\n"),
    "gong": each("{short} | {name}\n{text}\n\n", "Review\nRecorded on Feb 10, 2026\n\nTranscript\n\n"),
    "fathom": each("{short} - {name} (Halden)\n  {text}\n\n", "Review\nVIEW RECORDING - 2 mins\n\n---\n\n"),
    "wrapped text": each("[{long}] {name} (CFO): {rows}\n\n"),
    "markdown": each("**{name}** ({short}): {text}\n\n", "# Review\n\n"),
    "csv": lambda call: table(call, ","),
    "tsv": lambda call: table(call, "\t"),
    "json": lambda call: json.dumps([{"speaker": n, "text": text, "time": long(at)} for n, text, at in call]),
}


@pytest.mark.parametrize("layout", RENDERERS)
@seeded(15)
@given(
    call=calls(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    newline=st.sampled_from(["\n", "\r\n"]),
)
def test_a_generated_call_reads_back(layout, call, encoding, newline):
    rendered = RENDERERS[layout](call)
    data = rendered if isinstance(rendered, bytes) else rendered.replace("\n", newline).encode(encoding)
    assert [(turn.speaker, turn.text, turn.start) for turn in read_bytes(data).turns] == call


def check(data, name):
    with suppress(TranscriptError):
        assert document_text(data, name).endswith("\n")
    with suppress(TranscriptError):
        transcript = read_bytes(data, name)
        assert {turn.speaker for turn in transcript.turns} - {None} == {
            p.name for p in transcript.participants
        }
        for turn in transcript.turns:
            assert turn.text == " ".join(unicodedata.normalize("NFC", turn.text).split()) != ""
            assert not any(unicodedata.category(c) in ("Cc", "Cs") for c in turn.text + (turn.speaker or ""))
            assert turn.start is None or turn.start >= 0


FILE_NAMES = st.sampled_from(["", "a.csv", "a.md", "a.html"])
FRAGMENTS = st.sampled_from(
    [
        *(
            "WEBVTT",
            "00:01.000 --> 00:02.000",
            "<v Dana>",
            "</v>",
            "Dana",
            "Priya Raman",
            "0:03",
            "Date",
            "Feb 30",
        ),
        *(
            "From: a@b.c",
            "Subject: x",
            "On 1 May 2026, A wrote:",
            "Transcript",
            "Summary",
            "Speaker,Text",
            "Attendees",
        ),
        *(
            "<html>",
            "<table>",
            "<td>",
            "%PDF-",
            "%%EOF",
            "ACTION ITEM:",
            "WATCH:",
            "```",
            "**",
            "---",
            "# ",
            "- ",
            ": ",
        ),
        *'\n\n\n\t :|,"()[]{}>²\x1b',
    ]
)
SAMPLES = [
    path.read_bytes()
    for path in sorted((Path(__file__).parent / "samples").glob("*/*"))
    if path.stat().st_size < 6000
]
JSON_KEYS = st.sampled_from(
    [
        *("speaker", "text", "start", "end", "name", "id", "results", "channels", "alternatives", "items"),
        *("transcripts", "words", "utterances", "audio_url", "callTranscripts", "transcript", "sentences"),
        *("participants", "date", "segments", "chunks", "timestamp"),
    ]
)
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | FRAGMENTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(JSON_KEYS, inner, max_size=4),
    max_leaves=12,
)


@seeded(300)
@given(st.binary(max_size=200) | st.lists(FRAGMENTS, max_size=40).map("".join).map(str.encode), FILE_NAMES)
def test_arbitrary_bytes_give_a_transcript_or_our_error(data, name):
    check(data, name)


@seeded(150)
@given(JSON_VALUES)
def test_arbitrary_json_gives_a_transcript_or_our_error(document):
    check(json.dumps(document).encode(), "")


@seeded(200)
@given(
    st.integers(0, len(SAMPLES) - 1), st.floats(0, 1), st.integers(0, 6000), st.binary(max_size=4), FILE_NAMES
)
def test_a_damaged_sample_gives_a_transcript_or_our_error(index, where, lost, junk, name):
    data = SAMPLES[index]
    cut = int(where * len(data))
    check(data[:cut] + junk + data[cut + lost :], name)
