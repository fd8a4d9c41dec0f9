"""Every format holds the same words, on the seller's stationery, and a user's text stays text."""

import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Pt
from PIL import Image
from pypdf import PdfReader

from deal_agent.checking import carry_out
from deal_agent.deals.sharing import share_quote
from deal_agent.documents.formats import HTML, MARKDOWN, PDF, WORD
from deal_agent.documents.stationery import Stationery, Template
from deal_agent.documents.word.styles import add
from deal_agent.errors import InputError, RefusedError
from deal_agent.facts import record_fact
from deal_agent.pricing.decisions import add_line, set_contract_length, set_tax
from deal_agent.proposal import editing, list_proposals, propose, render, review, stationery_for
from deal_agent.proposal.copies import layout_of
from deal_agent.proposal.differences import statements_in
from deal_agent.sources import Upload
from deal_agent.text.prose import plain_words
from tests.proposal.deals import make_ready
from transcripts import document_text

FORMATS = {"offer.md": MARKDOWN, "offer.html": HTML, "offer.docx": WORD, "offer.pdf": PDF}


def configure(home, text):
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text(text, encoding="utf-8")


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def on(template, proposal):
    stationery = Stationery(template=Template("ours.docx", saved(template)))
    return docx.Document(io.BytesIO(render(proposal, WORD, stationery=stationery)))


def pdf_words(content):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).split())


def picture():
    file = io.BytesIO()
    Image.new("RGB", (300, 80), "teal").save(file, "PNG")
    return file.getvalue()


@pytest.fixture
def ready(workspace, acme):
    set_contract_length(workspace, "Acme", 24)
    set_tax(workspace, "Acme", "20", name="VAT")
    share_quote(workspace, acme["Audit logs"])
    make_ready(workspace, "Acme")
    return propose(workspace, "Acme")


def test_every_format_holds_the_same_statements_in_the_same_order_and_no_others(workspace, ready):
    for name, format in FORMATS.items():
        content = render(ready, format)
        rest = plain_words(document_text(content, name, find_tables=False))
        for statement in map(plain_words, statements_in(layout_of(ready, "customer"))):
            _, found, rest = rest.partition(statement)
            assert found, (name, statement)
        result = review(workspace, "Acme", Upload(content, name))
        assert (result.status, result.added, result.removed) == ("READY", (), ())


@pytest.mark.slow
def test_a_long_table_repeats_its_header_on_each_page_and_is_still_found_unchanged(workspace, acme):
    for number in range(45):
        add_line(workspace, "Acme", f"Site survey {number}", amount=f"{100 + number} USD")

    content = render(propose(workspace, "Acme"), PDF)

    pages = [page.extract_text() for page in PdfReader(io.BytesIO(content)).pages]
    with_lines = [page for page in pages if "Paid once" in page]
    assert len(with_lines) > 1
    assert all("BASIS" in page for page in with_lines)
    result = review(workspace, "Acme", Upload(content, "offer.pdf"))
    assert (result.added, result.removed) == ((), ())


def test_a_changed_date_in_the_title_block_is_a_change(workspace, ready):
    text = ready.customer_markdown.replace("1 April 2026", "2 April 2026")

    assert review(workspace, "Acme", Upload(text, "offer.md")).status != "READY"


def test_a_pdf_prints_european_names_in_its_own_fonts_and_reads_no_markup(workspace, acme):
    name, markup = "Łukasz Þórsson-Őry Ελένη Дмитрий", 'Offline #read("/x") *a* $b$ <c> @d \\e.'
    editing.address_to(workspace, "Acme", name)
    record_fact(workspace, markup, deal="Acme", answers=acme["Offline use"])
    proposal = propose(workspace, "Acme")

    content = render(proposal, PDF)

    assert name in pdf_words(content)
    assert markup in pdf_words(render(proposal, PDF, "review"))
    fonts = PdfReader(io.BytesIO(content)).pages[0]["/Resources"]["/Font"].values()
    assert all("Libertinus" in font["/BaseFont"] for font in fonts)


@pytest.mark.slow
def test_the_letterhead_and_the_logo_come_from_the_configuration(run, home, ready, tmp_path):
    configure(home, '[seller]\ncompany = "Larkspur"\nletterhead = ["4 Mill Lane"]\nlogo = "logo.png"')
    (home / "logo.png").write_bytes(picture())
    run("propose", "--deal", "Acme")

    for name in FORMATS:
        run("proposals", "show", "--deal", "Acme", "-o", tmp_path / name)
        assert "4 Mill Lane" in document_text((tmp_path / name).read_bytes(), name)
        assert run.json("review", tmp_path / name, "--deal", "Acme")["added"] == []
        run("propose", "--deal", "Acme")

    assert len(PdfReader(tmp_path / "offer.pdf").pages[0].images) == 1
    assert len(docx.Document(tmp_path / "offer.docx").inline_shapes) == 1
    assert "data:image/png" in (tmp_path / "offer.html").read_text()


@pytest.mark.parametrize("logo", [None, b"not a picture"])
def test_a_bad_logo_is_refused_before_anything_is_drafted(run, home, workspace, acme, tmp_path, logo):
    configure(home, '[seller]\nlogo = "logo.png"')
    if logo:
        (home / "logo.png").write_bytes(logo)

    run("propose", "--deal", "Acme", "-o", tmp_path / "offer.pdf", exit_code=2)

    assert list_proposals(workspace, "Acme").proposals == ()


@pytest.mark.parametrize(
    ("setting", "written", "paper_width"),
    [
        ('[seller]\ncountry = "US"', ["March 2, 2026", "$4,000.50 a month", "7.5%"], 612),
        ('[document]\nlocale = "de-DE"', ["02.03.2026", "4.000,50\xa0$ a month", "1.200 seats", "7,5%"], 595),
    ],
)
def test_money_dates_and_paper_follow_the_locale(run, home, acme, tmp_path, setting, written, paper_width):
    configure(home, setting)
    run("price", "add", "Hosting", "--price", "4000.50 USD", "--period", "month", "--deal", "Acme")
    run("price", "add", "Team plan", "--quantity", "1200", "--deal", "Acme")
    run("price", "tax", "7.5", "--deal", "Acme")
    run("price", "term", "24", "--deal", "Acme")

    result = run.json("propose", "--deal", "Acme", "-o", tmp_path / "offer.pdf")

    assert [each for each in written if each not in result["customer_markdown"]] == []
    assert "2 March" not in result["customer_markdown"]
    assert result["verdict"]["outcome"] == "APPROVED"
    assert round(PdfReader(tmp_path / "offer.pdf").pages[0].mediabox.width) == paper_width
    reviewed = run.json("review", tmp_path / "offer.pdf", "--deal", "Acme")
    assert (reviewed["added"], reviewed["removed"]) == ([], [])


def test_an_ordinary_file_lends_its_look_and_nothing_that_it_said(ready):
    letter = docx.Document()
    letter.sections[0].header.paragraphs[0].text = "Larkspur Ltd, for {{customer}}"
    letter.styles["Heading 1"].font.size = Pt(31)
    letter.styles["List Bullet"].delete()
    letter.styles.add_style("Label", WD_STYLE_TYPE.CHARACTER)
    letter.add_comment(letter.add_paragraph("Dear Globex").runs, "Globex pays double")
    letter.add_picture(io.BytesIO(picture()))

    result = on(letter, ready)

    assert result.sections[0].header.paragraphs[0].text == "Larkspur Ltd, for Acme"
    assert result.styles["Heading 1"].font.size == Pt(31)
    assert "Summary" in [each.text for each in result.paragraphs]
    with zipfile.ZipFile(io.BytesIO(saved(result))) as package:
        assert not any(b"Globex" in package.read(name) or "media" in name for name in package.namelist())


def test_placeholders_say_where_things_go_and_a_users_words_are_never_one(workspace, acme):
    editing.address_to(workspace, "Acme", company="{{price}} & <Co>")
    template = docx.Document()
    split = template.add_paragraph("For {{cus")
    split.add_run("tomer}} until {{ valid_until }}")
    for text in ("{{price}}", "About us", "{{summary}}", "Our terms"):
        template.add_paragraph(text)

    texts = [each.text for each in on(template, propose(workspace, "Acme")).paragraphs]

    wanted = ["Price", "About us", "Summary", "Your requirements", "Next step", "Our terms"]
    assert texts[0] == "For {{price}} & <Co> until 1 April 2026"
    assert [each for each in texts if each in wanted] == wanted
    assert any(each.startswith("DRAFT") for each in texts)


def test_the_example_template_works_and_its_own_words_are_no_change(run, home, ready, tmp_path):
    run("document", "template", home / "ours.docx")
    template = docx.Document(home / "ours.docx")
    template.add_paragraph("Our general conditions apply.")
    template.save(home / "ours.docx")
    configure(home, '[document]\ntemplate = "ours.docx"')

    run("proposals", "show", "--deal", "Acme", "-o", tmp_path / "offer.docx")

    text = document_text((tmp_path / "offer.docx").read_bytes(), "offer.docx")
    assert ("{{" in text, text.count(ready.document.number), "general conditions" in text) == (False, 2, True)
    assert run.json("review", tmp_path / "offer.docx", "--deal", "Acme")["status"] == "READY"


def with_a_field(document):
    add(document.sections[0].header.paragraphs[0]._p, "fldSimple", instr='INCLUDETEXT "other.docx"')


def with_a_linked_picture(document):
    document.add_paragraph("{{sections}}")
    document.part.relate_to("logo.png", docx.opc.constants.RELATIONSHIP_TYPE.IMAGE, is_external=True)


def with_a_comment(document):
    document.add_comment(document.add_paragraph("{{sections}}").runs, "We went to 30% for Globex.")


def with_a_tracked_deletion(document):
    add(add(add(document.sections[0].header.paragraphs[0]._p, "del"), "r"), "delText").text = "Globex"


def with_hidden_text(document):
    document.add_paragraph("{{sections}}")
    document.add_paragraph().add_run("Mention the floor only if pressed.").font.hidden = True


@pytest.mark.parametrize(
    "spoil",
    [
        lambda document: document.add_paragraph("{{ title.__class__ }}"),
        lambda document: document.add_paragraph("See {{price}}"),
        lambda document: document.add_table(1, 1).cell(0, 0).add_paragraph("{{price}}"),
        with_a_field,
        with_a_linked_picture,
        with_a_comment,
        with_a_tracked_deletion,
        with_hidden_text,
    ],
)
def test_a_template_that_cannot_be_used_is_refused_before_drafting(run, workspace, acme, tmp_path, spoil):
    template, path = docx.Document(), tmp_path / "ours.docx"
    spoil(template)
    template.save(path)

    run("propose", "--deal", "Acme", "--template", path, "-o", tmp_path / "offer.docx", exit_code=2)

    assert list_proposals(workspace, "Acme").proposals == ()


@pytest.mark.parametrize("output", ["offer.docx", "offer.pdf"])
def test_a_template_is_a_word_file_and_is_for_a_word_file(run, acme, tmp_path, output):
    (template := tmp_path / "ours.docx").write_text("Plain text")

    run("propose", "--deal", "Acme", "--template", template, "-o", tmp_path / output, exit_code=2)


def test_a_template_may_not_name_another_customer_or_repeat_an_internal_fact(workspace, acme, tmp_path):
    workspace.memory.deals.ensure("Globex")
    record_fact(workspace, "Reps may give a discount of up to 22%.", internal=True)
    proposal = propose(workspace, "Acme")

    def write(header):
        template = docx.Document()
        template.sections[0].header.paragraphs[0].text = header
        template.save(tmp_path / "ours.docx")
        return render(proposal, WORD, stationery=stationery_for(workspace, WORD, tmp_path / "ours.docx"))

    for header in ("Prepared for GLOBEX", "Ask about our 22% discount."):
        with pytest.raises(RefusedError):
            write(header)
    assert write("Prepared for Acme. Late payment bears interest at 8%.")
    record_fact(workspace, "Globex is a customer of ours.")
    assert write("Trusted by Globex")


def test_a_template_may_state_only_a_sum_that_customers_may_read(workspace, acme, tmp_path):
    conditions = "Our liability is capped at $250,000."
    template = docx.Document()
    for text in ("{{sections}}", conditions):
        template.add_paragraph(text)
    template.save(path := tmp_path / "ours.docx")

    for _ in ("approve it", "share it"):
        with pytest.raises(RefusedError) as refused:
            stationery_for(workspace, WORD, path)
        carry_out(workspace, refused.value.remedies[0])

    assert stationery_for(workspace, WORD, path).template


def test_a_pdf_is_refused_rather_than_drawn_with_a_letter_missing(workspace, acme):
    editing.address_to(workspace, "Acme", company="Acme \N{CJK UNIFIED IDEOGRAPH-31300}")

    with pytest.raises(InputError):
        render(propose(workspace, "Acme"), PDF)


def test_one_draft_is_written_in_several_formats(run, acme, tmp_path):
    run("propose", "--deal", "Acme", "-o", tmp_path / "a.md", "-o", tmp_path / "a.html")

    assert {each.name for each in tmp_path.glob("a.*")} == {"a.md", "a.html"}
