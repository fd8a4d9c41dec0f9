"""Text and Markdown, however they mark speaker and time."""

from datetime import date

import pytest

from transcripts import Participant, read_bytes

CALL = [
    ("Dana Whitfield", "What stands in the way?"),
    ("Priya Raman", "One thing: the price is too high."),
    ("Dana Whitfield", "Could we talk on Friday at 10:30?"),
    ("Tomás Okafor", "We need the audit report first."),
    ("Priya Raman", "Yes."),
]
DIALOGUE = "".join(f"{name}: {text}\n" for name, text in CALL)


def read(text, name="call.txt"):
    return read_bytes(text.encode(), name)


def said(text, name="call.txt"):
    return [(turn.speaker, turn.text) for turn in read(text, name).turns]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "layout",
    [
        "{name}: {text}",
        "{name} : {text}",
        "{name}:\t{text}",
        "{name}:\n{text}",
        "{name}\n{text}",
        "{name}\t{text}",
        "{name} - {text}",
        "{name} — {text}",
        "{name} (Head of Operations - EMEA) - {text}",
        "{name} (VP, Halden): {text}",
        "{name} | Halden: {text}",
        "[{name}] {text}",
        "[{name}]: {text}",
        "[{name}]\n{text}",
        "<{name}> {text}",
        "- {name}: {text}",
        "{n}. {name}: {text}",
        ">> {name}: {text}",
        "**{name}:** {text}",
        "**{name}**: {text}",
        "**{name}** (CFO): {text}",
        "__{name}__: {text}",
        "**{name}** {text}",
        "**{name}**\n{text}",
        "**{name}:**  \n{text}",
        "> **{name}:** {text}",
        "- **{name}:** {text}",
        "### {name}\n\n{text}",
        "[{time}] {name}: {text}",
        "({time}) {name}: {text}",
        "{time} {name}: {text}",
        "{time} - {name}: {text}",
        "{time} | {name} | {text}",
        "{time}\t{name}\t{text}",
        "[{time} - 59:00] {name}: {text}",
        "[{time}.000 --> 59:00.000] [{name}]: {text}",
        "[{time}]\n{name}: {text}",
        "{time}\n{name}\n{text}",
        "{name} [{time}]: {text}",
        "{name} ({time}): {text}",
        "{name} (CFO) [00:{time}]: {text}",
        "{name} [{time}] (CFO): {text}",
        "{name} {time}: {text}",
        "{name}: [{time}] {text}",
        "{name} [{time}] {text}",
        "{name} ({time}):\n{text}",
        "{name}: {time}\n{text}",
        "{name} {time}\n{text}",
        "{name} • {time}\n{text}",
        "{name}\n{time}\n{text}",
        "[{time}] {name}\n{text}",
        "[{time}] {name}:\n{text}",
        "@{time} - {name}\n{text}",
        "**[{time}] {name}:** {text}",
        "`{time}` **{name}**: {text}",
        "**{name}** *[{time}]*: {text}",
        "**{name}** _({time})_\n{text}",
        "| {time} | **{name}** | {text} |",
    ],
)
def test_each_common_layout_reads_the_same(layout, gap):
    turns = [
        layout.format(n=n, name=who, text=text, time=f"0{n}:07") for n, (who, text) in enumerate(CALL, 1)
    ]
    transcript = read("Proposal review\nDate: 10 Feb 2026\n\n" + gap.join(turns))

    assert [(turn.speaker, turn.text) for turn in transcript.turns] == CALL
    assert transcript.turns[1].start == (127 if "{time}" in layout else None)
    assert (transcript.title, transcript.date) == ("Proposal review", date(2026, 2, 10))


@pytest.mark.parametrize(
    "header",
    [
        "Account: Halden Freight\nDeal Stage: Negotiation\nClose Date: 2026-03-31\n",
        "Customer: Halden Freight\nRep: Dana Whitfield\nDuration: 12 minutes\n\n",
        "Date: 2026-02-10\nDisposition: The buyer asked for a discount.\n\n",
        "---\ntitle: Review\ndate: 2026-02-10\ntags: [sales, q1]\n---\n\n",
        "Participants:\n- Dana Whitfield: Account Executive\n- Priya Raman: VP Operations\n\n",
        "Participants\nDana Whitfield\nPriya Raman\nTomás Okafor\n\n",
        "# Review\n\n| Name | Role |\n|---|---|\n| Dana Whitfield | AE |\n| Priya Raman | CFO |\n\n---\n\n",
        "## Summary\n\nPricing was discussed.\n\n- Priya Raman: wants a discount\n\n## Transcript\n\n",
        "Summary\nPricing was discussed.\n\n",
        "Action items\nDana Whitfield: Send the quote.\nPriya Raman: Check the budget.\n\nTranscript\n",
        "Call back on Friday.\nPriya Raman: seemed keen\n\nMeeting Title: Review\n\nTranscript:\n",
        "[Recording starts]\n",
    ],
)
def test_a_header_is_never_speech(header):
    assert said(header + DIALOGUE) == CALL


@pytest.mark.parametrize(
    "trailer",
    [
        "\nAction items\nDana Whitfield: Send the quote.\nPriya Raman: Check the budget.\n",
        "\n## Next steps\n\n- Dana Whitfield: I will send the quote.\n",
        "\n## Summary and next steps\n\nBudget Concern: The price is too high.\n",
        "\nSummary: The buyer objected to the price.\nIt went well otherwise.\n",
        "\n---\n\nExported on Friday.\n",
        "[Call ends]\n",
        "\nEND OF TRANSCRIPT\n",
        "\nTranscribed by https://otter.ai\n",
        "Tomás Okafor left the meeting\n",
    ],
)
def test_a_trailer_is_never_speech(trailer):
    assert said(DIALOGUE + trailer) == CALL


def test_labelled_lines_that_are_passed_over_are_reported():
    [warning] = read(f"{DIALOGUE}\nNext steps\nPriya Raman: Legal reviews the contract.").warnings
    assert warning.startswith("Labelled lines from line 8 were taken for notes or action items")


@pytest.mark.parametrize("heading", ["## Pricing", "## Next steps", "=== Summary ===", "---", "[Pause]"])
def test_dialogue_goes_on_under_a_heading(heading):
    assert said(f"{DIALOGUE}\n{heading}\n\n{DIALOGUE}") == CALL + CALL


@pytest.mark.parametrize(
    "second_line",
    [
        "one thing: no new money.",
        "Finance: no new money.",
        "Option A: no new money.",
        "10:30 on Friday.",
        "Next steps: I will call you.",
        "https://example.com/terms is the link.",
        "- the audit report",
    ],
)
def test_a_wrapped_line_with_a_colon_is_not_a_new_speaker(second_line):
    opening = "They were very clear with all of us about"
    text = f"Dana: Hello.\n\nPriya: {opening}\n{second_line}\n\nDana: I see.\n\nPriya: Good."
    assert said(text)[1] == ("Priya", f"{opening} {second_line}")


@pytest.mark.parametrize(
    "name",
    [
        "Receptionist",
        "Dr. Ng",
        "So Yeon Kim",
        "Sunday Okoro",
        "李明",
        "Лена Петрова",
        "Anna van der Berg",
        "O'Neil",
        "IT Director",
        "CFO",
        "sam",
    ],
)
def test_someone_who_speaks_once_is_a_speaker(name):
    assert said(f"{name}: I can put you through.\n{DIALOGUE}")[0] == (name, "I can put you through.")
    assert said(f"{DIALOGUE}{name}: I can put you through.")[-1] == (name, "I can put you through.")


def test_each_labelled_line_is_its_own_turn_with_its_line_number():
    turns = read("dana: hi there\npriya: too dear\npriya: far too dear\ndana: ok").turns
    assert [(turn.speaker, turn.line) for turn in turns] == [
        ("dana", 1),
        ("priya", 2),
        ("priya", 3),
        ("dana", 4),
    ]


def test_markup_is_taken_off_markdown_only():
    assert said("**Dana:** It is *not* 2 * 3 \\- see [this](https://example.com).", "a.md") == [
        ("Dana", "It is not 2 * 3 - see this.")
    ]
    assert said("Dana: It is *not* in snake_case_names.") == [("Dana", "It is *not* in snake_case_names.")]


def test_control_characters_never_reach_a_turn():
    assert said("Dana: The \x1b[31mprice\x1b[0m is\u200b too\x07 high\u202e.") == [
        ("Dana", "The price is too high.")
    ]


@pytest.mark.parametrize(
    "notes",
    [
        "Met Halden today. They like the product.\n\nThe price is a worry.",
        "Budget: 60k\n\nTimeline: March\n\nCompetitor: Snowflake",
        "Met Halden today.\n\nPriya: worried about the price.\n\nSend the quote on Friday.",
        "Halden call\n\n- price too high\n- needs SOC 2\n\nNext steps\n\n- send the quote",
    ],
)
def test_notes_have_no_speakers_and_lose_nothing(notes):
    transcript = read(notes)
    assert {turn.speaker for turn in transcript.turns} == {None}
    assert " ".join(turn.text for turn in transcript.turns).split() == notes.replace("- ", "").split()
    assert transcript.warnings == ("The file does not say who is speaking.",)


def test_an_attendee_list_gives_roles_companies_and_sides():
    header = (
        "Attendees:\nBrightline (Seller):\n- Dana Whitfield, Account Executive\n"
        "Halden (Customer):\n- Priya Raman - VP of Sales\n\n"
    )
    assert read(header + "Dana: Hello.\nPriya: Hi.\nDana: Shall we?").participants == (
        Participant("Dana", "Account Executive", "Brightline", "seller"),
        Participant("Priya", "VP of Sales", "Halden", "buyer"),
    )


def test_a_named_customer_puts_its_people_on_the_buying_side():
    people = read("Customer: Halden\n\nDana (Brightline): Hello.\nPriya (Halden): We like it.").participants
    assert [person.side for person in people] == [None, "buyer"]


def test_times_of_day_count_from_the_first_and_cross_midnight():
    captions = "[Dana] 23:59:50\nHello.\n\n[Priya] 00:00:10\nHi.\n"
    assert [turn.start for turn in read(captions).turns] == [0, 20]
    assert [turn.start for turn in read("[12:59 PM] Dana: Hello.\n[1:01 PM] Priya: Hi.").turns] == [0, 120]


def test_otter_with_keywords_and_an_unnamed_voice():
    text = (
        "Review\nTue, Feb 10, 2026 11:00AM • 31:08\n\nSUMMARY KEYWORDS\nprice, audit\n\n"
        "SPEAKERS\nDana, Speaker 1\n\n"
        "Dana  00:03\nHello.\n\n00:09\nWho is that?\n\nSpeaker 1  00:40\nIt costs too much.\n"
    )
    assert said(text) == [("Dana", "Hello."), (None, "Who is that?"), ("Speaker 1", "It costs too much.")]
    assert read(text).date == date(2026, 2, 10)


def test_fathom_notes_are_cut_out_wherever_they_fall():
    text = (
        "Review - February 10\n\n"
        "SCREEN SHARING: Dana started screen sharing - WATCH: https://fathom.video/a\n\n"
        "0:03 - Dana (Brightline)\n  Hello. ACTION ITEM: Send the quote\n"
        "  - WATCH: https://fathom.video/b  And you?\n\n"
        "0:13 - Priya\n  BOOKMARK - WATCH: https://fathom.video/c\n  Too dear.\n"
    )
    assert said(text) == [("Dana", "Hello. And you?"), ("Priya", "Too dear.")]


def test_gong_leaves_a_shared_first_name_unresolved():
    text = (
        "Review\nRecorded on Feb 10, 2026 via , 2m\n\nParticipants\n\nBrightline\nAlex Stone, AE\n\n"
        "Halden\nAlex Kim\nPriya Raman, VP, Operations\n\n"
        "Transcript\n\n0:03 | Alex\nHello.\n\n0:09 | Priya\nHi.\n"
    )
    assert read(text).participants == (
        Participant("Alex"),
        Participant("Priya Raman", "VP, Operations", "Halden", "buyer"),
    )


def test_meet_markers_time_the_turns_under_them():
    text = "Review (2023-11-16 16:05 GMT) - Transcript\nDana: Hello.\n00:05:00\nPriya: Hi.\nDana: So."
    transcript = read(text)
    assert [turn.start for turn in transcript.turns] == [None, 300, 300]
    assert (transcript.title, transcript.date) == ("Review", date(2023, 11, 16))
