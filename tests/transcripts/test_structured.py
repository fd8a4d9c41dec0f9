"""Captions, JSON, tables and email in the layouts that have no sample file."""

import json
from datetime import date

import pytest

from transcripts import Participant, read_bytes

HELLO, DEAR = "Hello, all.", "It costs too much."
CALL = [("Dana", HELLO), ("Priya", DEAR)]


def read(content, name=""):
    return read_bytes((content if isinstance(content, str) else json.dumps(content)).encode(), name)


def said(content, name=""):
    return [(turn.speaker, turn.text) for turn in read(content, name).turns]


def vtt(*payloads, head="WEBVTT\n\n"):
    return head + "".join(
        f"00:{n:02}.000 --> 00:{n:02}.900\n{text}\n\n" for n, text in enumerate(payloads, 1)
    )


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(vtt(f"<v.loud Dana><i>{HELLO}</i>", f"<v Priya>{DEAR}"), id="classes, no closing tag"),
        pytest.param(vtt(f"<v Dana>{HELLO}</v>\n<v Priya>{DEAR}</v>"), id="two voices in a cue"),
        pytest.param(vtt(f"[Dana]: {HELLO}", f"[Priya]: {DEAR}"), id="WhisperX"),
        pytest.param(vtt(f"Dana\n{HELLO}", f"Priya\n{DEAR}", head=""), id="name on its own line"),
        pytest.param(vtt("Dana: Hello,", "all.", "Priya: It costs", "too much."), id="name on first cue"),
        pytest.param(
            vtt(f">> Dana: {HELLO}\n\nNOTE a remark\nover two lines", f">> Priya: {DEAR}"), id="note"
        ),
        pytest.param(
            vtt(*(json.dumps({"speakerName": who, "spokenText": text}) for who, text in CALL)),
            id="Graph metadata",
        ),
        pytest.param(
            f"1\n0:00:01,0 --> 0:00:02,0\nDana: {HELLO}\n2\n0:00:03,0 --> 0:00:04,0\nPriya: {DEAR}",
            id="no gaps",
        ),
        pytest.param(
            f"WEBVTT\n\n0:0:-1.-20 --> 0:0:2.0\n<v Dana>{HELLO}\n\n0:0:3.0 --> 0:0:4.0\n<v Priya>{DEAR}",
            id="negative offset",
        ),
    ],
)
def test_caption_layouts(text):
    assert said(text) == CALL


def test_tags_go_before_entities_are_decoded():
    text = vtt("<v O&#39;Neil>R&D &amp; ops want &lt;b&gt; tags, under <5 ms, a cut&copy deal.</v>")
    assert said(text) == [("O'Neil", "R&D & ops want <b> tags, under <5 ms, a cut&copy deal.")]


def test_real_repetition_survives():
    assert said(vtt("Dana: No.", "Dana: No.", "Dana: No.")) == [("Dana", "No. No. No.")]


def test_zoom_accepts_whatever_label_a_guest_typed():
    cues = ["Dana Whitfield | Brightline: Hello.", "Priya 🌻 (she/her): Hi."] * 3 + [
        "sam's iPad: Sorry, late."
    ]
    assert [person.name for person in read(vtt(*cues)).participants] == ["Dana Whitfield", "Priya", "sam"]


def turns(speaker="speaker", text="text", time="start", times=(3, 67)):
    return [{speaker: who, text: words, time: at} for (who, words), at in zip(CALL, times, strict=True)]


@pytest.mark.parametrize(
    "document",
    [
        turns(),
        {"call": {"dialogue": turns("Name", "Utterance", "Timestamp", ("00:03", "01:07"))}},
        {"turns": turns(time="start_ms", times=(3000, 67000))},
        {"turns": turns(times=(3000, 67000))},
        turns("speaker_name", "sentence", "startTime", ("00:03", "01:07")),
        {
            "sentences": turns("speaker_name", "text", "start_time", ("3", "67.0")),
            "summary": {"items": turns() * 2},
        },
        {"transcript": [{**turn, "speaker": {"display_name": turn["speaker"]}} for turn in turns()]},
        {
            "participants": [{"id": 0, "name": "Dana"}, {"id": 1, "name": "Priya"}],
            "utterances": [{**turn, "speaker": n} for n, turn in enumerate(turns())],
        },
        {
            "speakers": {"a": "Dana", "b": "Priya"},
            "turns": [{**t, "speaker": s} for s, t in zip("ab", turns(), strict=True)],
        },
        {"sections": [{"title": "Opening", "turns": [turn]} for turn in turns()]},
        [["0:03", *CALL[0]], ["1:07", *CALL[1]]],
        {"transcript": f"[0:03] Dana: {HELLO}\n[1:07] Priya: {DEAR}"},
        {"lines": [f"[0:03] Dana: {HELLO}", f"[1:07] Priya: {DEAR}"]},
        "\n".join(map(json.dumps, turns())),
        "// exported 2020-01-01\n" + json.dumps(turns()).replace("}]", "},]"),
    ],
)
def test_json_layouts(document):
    transcript = read(document)
    assert [(turn.speaker, turn.text, turn.start) for turn in transcript.turns] == [
        (*CALL[0], 3),
        (*CALL[1], 67),
    ]
    assert transcript.date is None


def test_json_gives_title_date_roles_and_sides():
    document = {
        "metadata": {"title": "Review", "date": "2026-02-10T23:30:00-05:00"},
        "calendar_invitees": [{"name": "Priya Raman", "title": "CFO", "is_external": True}],
        "transcript": [{**turn, "role": role} for turn, role in zip(turns(), ("rep", None), strict=True)],
    }
    transcript = read(document)
    assert (transcript.title, transcript.date) == ("Review", date(2026, 2, 10))
    assert transcript.participants == (
        Participant("Dana", "rep", None, "seller"),
        Participant("Priya", "CFO", None, "buyer"),
    )


def aws_word(text, start):
    return {"type": "pronunciation", "start_time": start, "alternatives": [{"content": text}]}


def deepgram(*alternatives):
    return {"results": {"channels": [{"alternatives": [each]} for each in alternatives]}}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ({"transcription": [{"offsets": {"from": 1500}, "text": " No."}]}, [(None, "No.", 1.5)]),
        ({"text": "No.", "chunks": [{"timestamp": [1.5, None], "text": " No."}]}, [(None, "No.", 1.5)]),
        ({"audio_url": "x", "status": "completed", "utterances": None, "text": "No."}, [(None, "No.", None)]),
        (
            deepgram({"words": [{"word": "no", "punctuated_word": "No.", "speaker": 0, "start": 1}]}),
            [("0", "No.", 1)],
        ),
        (
            deepgram(
                {"paragraphs": {"paragraphs": [{"speaker": 1, "start": 2, "sentences": [{"text": "No."}]}]}}
            ),
            [("1", "No.", 2)],
        ),
        (
            deepgram({"words": [{"word": "no", "start": 2}]}, {"words": [{"word": "yes", "start": 1}]}),
            [("Channel 1", "yes", 1), ("Channel 0", "no", 2)],
        ),
        (
            {"results": {"transcripts": [], "items": [{**aws_word("No", "1.5"), "speaker_label": "spk_1"}]}},
            [("spk_1", "No", 1.5)],
        ),
        (
            {
                "results": {
                    "transcripts": [],
                    "channel_labels": {
                        "channels": [
                            {"channel_label": "ch_0", "items": [aws_word("No", "10.0")]},
                            {"channel_label": "ch_1", "items": [aws_word("Yes", "9.0")]},
                        ]
                    },
                }
            },
            [("ch_1", "Yes", 9), ("ch_0", "No", 10)],
        ),
        (
            {
                "callTranscripts": [
                    {"transcript": [{"speakerId": None, "sentences": [{"start": 500, "text": "No."}]}]}
                ]
            },
            [(None, "No.", 0.5)],
        ),
    ],
)
def test_speech_to_text_layouts(document, expected):
    assert [(turn.speaker, turn.text, turn.start) for turn in read(document).turns] == expected


@pytest.mark.parametrize(
    "text",
    [
        f'Speaker,Time,Text\nDana,0:03,"{HELLO}"\nPriya,1:07,{DEAR}',
        f'Speaker, Time, Text\nDana, 0:03, "{HELLO}"\nPriya, 1:07, {DEAR}',
        f"Speaker,Time,Text\nDana,0:03,{HELLO}\nPriya,1:07,{DEAR}",
        f"sep=;\nReview;;\n;;\nstart_time;speaker_name;sentence\n3,0;Dana;{HELLO}\n;;\n67,0;Priya;{DEAR}",
        f"start\tend\tspeaker\ttext\n3000\t4000\tDana\t{HELLO}\n67000\t68000\tPriya\t{DEAR}",
        f"| Time | Who | Said |\n|---|:-:|---|\n| 0:03 | Dana | {HELLO} |\n| 1:07 | Priya | {DEAR} |",
    ],
)
def test_table_layouts(text):
    assert [(turn.speaker, turn.text, turn.start) for turn in read(text).turns] == [
        (*CALL[0], 3),
        (*CALL[1], 67),
    ]


@pytest.mark.parametrize("header", ["", "Sprecher,Aussage\n"])
def test_columns_are_worked_out_when_the_header_is_missing_or_foreign(header):
    assert said(header + f'Dana,"{HELLO}"\nPriya,{DEAR}\n' * 2, "call.csv") == CALL * 2


def test_a_quotation_mark_in_an_unquoted_tsv_is_speech():
    assert said('speaker\ttext\nDana\t"No" is fine.\nPriya\tA 5" screen.') == [
        ("Dana", '"No" is fine.'),
        ("Priya", 'A 5" screen.'),
    ]


MAIL = "From: Priya <p@halden.example>\nDate: Tue, 10 Feb 2026 11:30:00 -0500\nSubject: Re: Quote\n"


@pytest.mark.parametrize(
    "rest",
    [
        pytest.param(
            f"\n{DEAR}\n\n> On Feb 9, 2026, at 11:00, Dana <d@b.example> wrote:\n>\n> {HELLO}", id="Apple"
        ),
        pytest.param(
            f"\n{DEAR}\n\nAm 09.02.2026 um 11:00 schrieb Dana <d@b.example>:\n> {HELLO}", id="German"
        ),
        pytest.param(f"\nOn 2/9/26 11:00 AM, Dana wrote:\n> {HELLO}\n\n{DEAR}", id="reply below"),
        pytest.param(
            f"\n{DEAR}\n\n-----Original Message-----\n"
            f"From: Dana [mailto:d@b.example]\nDate: Monday\nTo: Priya\n\n{HELLO}",
            id="Outlook",
        ),
        pytest.param(
            f"\n{DEAR}\n\nBest regards,\nPriya Raman\nCFO | Halden\n\n"
            f"On Mon, Feb 9, 2026 Dana <d@b.example> wrote:\n> {HELLO}\n> --\n> Dana, Brightline",
            id="signatures",
        ),
        pytest.param(
            f"Content-Type: text/html\n\n<div>{DEAR}</div><div>On Mon, Feb 9, 2026 at 9:00 AM Dana "
            f"&lt;<a>d@b.example</a>&gt; wrote:<br></div><blockquote><div>{HELLO}</div></blockquote>",
            id="HTML only",
        ),
    ],
)
def test_an_email_gives_each_message_oldest_first(rest):
    transcript = read(MAIL + rest)
    assert [(turn.speaker, turn.text) for turn in transcript.turns] == CALL
    assert (transcript.title, transcript.date) == ("Quote", date(2026, 2, 10))


def test_replies_between_quoted_lines_keep_their_author():
    body = "\nOn Mon, Feb 9, 2026 Dana wrote:\n> Price?\nThanks,\nbut too high.\n> Date?\nToo late."
    assert said(MAIL + body) == [("Dana", "Price? Date?"), ("Priya", "Thanks, but too high. Too late.")]
