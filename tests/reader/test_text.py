import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deal_agent.reader.headings import heading
from deal_agent.reader.language import looks_english
from deal_agent.reader.promises import commitment
from deal_agent.reader.sentences import LONGEST_SENTENCE, split_sentences
from deal_agent.reader.sides import guess_sellers
from deal_agent.reader.windows import WINDOW, Speech, lay_out
from tests.reader.calls import call_of

speech = st.lists(
    st.sampled_from(["we", "but", "so", "cost.", "why?", "Dr.", "x" * 90, "\n", "é"]), max_size=150
)


def pieces(text):
    return [text[start:end] for start, end in split_sentences(text)]


def test_sentences_do_not_end_at_titles_decimals_or_trailing_off():
    assert pieces('Dr. Rao pays $4.50 a seat... or did. "Too much!" Why?') == [
        "Dr. Rao pays $4.50 a seat... or did.",
        '"Too much!"',
        "Why?",
    ]


def test_unpunctuated_speech_is_cut_where_a_speaker_would_pause():
    first = "the team really liked the demo you gave us on tuesday last week"
    second = "but there is no way we can pay that much for it this year or next"
    assert pieces(f"{first} {second}") == [first, second]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(speech.map(" ".join))
def test_sentences_are_short_and_lose_nothing(text):
    assert "".join("".join(pieces(text)).split()) == "".join(text.split())
    assert all(len(piece.split()) <= LONGEST_SENTENCE for piece in pieces(text))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.builds(Speech, st.booleans(), speech.map(" ".join)), max_size=6))
def test_every_buyer_sentence_lands_in_exactly_one_bounded_window(turns):
    windows = lay_out(turns, lambda text: [len(word) for word in text.split() for _ in range(3)][:3000])
    assert [sentence for window in windows for sentence in window.sentences] == [
        (index, *span)
        for index, turn in enumerate(turns)
        if not turn.seller
        for span in split_sentences(turn.text)
    ]
    assert all(len(window.tokens) <= WINDOW for window in windows)


@pytest.mark.parametrize(
    ("category", "quote", "expected"),
    [
        ("security", "We can't sign without a SOC 2 Type II report.", "Certification: SOC 2 Type II"),
        ("technical", "It has to sync with NetSuite or it's useless.", "Integration: NetSuite"),
        ("price", "Our budget is $60,000 and that's a rip-off.", "Budget"),
        ("legal", "Your auto-renewal clause is a joke.", "Renewal terms: auto-renewal clause"),
        ("trust", "Frankly I think Dana is making it up.", "Confidence in delivery"),
    ],
)
def test_headings_are_neutral_and_hold_no_figures(category, quote, expected):
    call = call_of(f"Dana: Well?\nOmar: {quote}")
    assert heading(call, call.whole_turn(1), category) == expected


@pytest.mark.parametrize(
    ("promise", "due"),
    [
        ("I'll send the quote by Friday.", "by Friday"),
        ("You'll have it tomorrow morning.", "tomorrow morning"),
        ("We'll reply before the end of the week.", "before the end of the week"),
        ("I'll have the report ready by March 12.", "by March 12"),
        ("I'll confirm within two days.", "within two days"),
        ("I'll send Monday's recording.", None),
        ("I'll send the two-year option.", None),
    ],
)
def test_a_commitment_keeps_its_own_words_for_when(promise, due):
    call = call_of(f"Dana: {promise}")
    assert commitment(call, call.whole_turn(0), 1.0).due == due


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("We like the product, but the price is more than we can pay for it this year. ", True),
        ("yeah so um we got like forty vans and the routes are all on paper ", True),
        ("Nos gusta el producto, pero el precio es demasiado alto para nosotros este año. ", False),
        ("Das Produkt gefällt uns, aber der Preis ist in diesem Jahr einfach zu hoch. ", False),
        ("We vinden het product goed, maar de prijs is dit jaar te hoog voor ons team. ", False),
        ("製品は気に入っていますが、今年の予算では価格が高すぎます。", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert looks_english(text * 4) is english


def test_text_too_short_to_judge_raises_no_alarm():
    assert looks_english("Hola.")


DISCOVERY = call_of("""
    Ines: We run forty vans and our dispatcher plans them on paper, which is killing us.
    Raj: Thanks for making the time. How are you planning routes today?
    Ines: Badly. But my budget is tight and I'd have to ask our owner.
    Raj: Understood. We can offer a pilot, and I'll send you a proposal tomorrow.
    Tom: Our drivers won't like it, and I need it to work with our accounts system.
""").turns


def test_the_seller_is_found_from_how_people_talk():
    assert guess_sellers(DISCOVERY, {}) == {"Raj"}


def test_known_sides_outrank_the_guess():
    assert guess_sellers(DISCOVERY, {"Raj": "buyer", "Ines": "buyer"}) == {"Tom"}
    assert "Tom" in guess_sellers(DISCOVERY, {"Tom": "seller"})


def test_somebody_is_always_left_to_be_the_buyer():
    assert guess_sellers([turn for turn in DISCOVERY if turn.speaker == "Raj"], {}) == set()
