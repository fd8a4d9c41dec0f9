"""A price table is read as a table, whatever it was saved as, and what is unclear is asked once."""

import io
from decimal import Decimal

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deal_agent.catalogue.editing import map_columns
from deal_agent.catalogue.ids import Ids
from deal_agent.catalogue.reading import Surroundings, read_source
from deal_agent.catalogue.records import Choices
from deal_agent.catalogue.sources import PriceSource
from deal_agent.catalogue.store import catalogue_for
from deal_agent.config import Config
from deal_agent.errors import InputError
from deal_agent.facts import approved_facts
from deal_agent.facts.sheets import add_sheets
from deal_agent.facts.tables import Sheet, Table, TableRow
from deal_agent.sources import Upload
from deal_agent.workspace import Workspace
from memory.facts import Fact
from tests.catalogue.conftest import brief, ids, items, prices, workbook
from tests.transcripts.builders import pdf
from transcripts import TranscriptError
from transcripts.documents import workbook as workbooks

TIERED = {"Team": "USD 30≤49 25 /user /month", "Business": "USD 45≤49 40 /user /month"}
ROWS = [
    ["Plan", "Users", "Price per user per month"],
    ["Team", "1-49", "$30"],
    ["", "50+", "$25"],
    ["Business", "1-49", "$45"],
    ["", "50+", "$40"],
]


def as_word():
    document = docx.Document()
    table = document.add_table(len(ROWS), 3)
    for row in (1, 3):
        table.cell(row, 0).merge(table.cell(row + 1, 0))
    for row, cells in enumerate(ROWS):
        for column, text in enumerate(cells):
            if text:
                table.cell(row, column).text = text
    document.save(saved := io.BytesIO())
    return saved.getvalue()


FILES = {
    "csv": "\n".join(",".join(row) for row in ROWS),
    "md": "\n".join(f"|{'|'.join(row)}|" for row in [ROWS[0], ["-"] * 3, *ROWS[1:]]),
    "html": "<table>"
    + "".join("<tr><td>" + "</td><td>".join(row) + "</td></tr>" for row in ROWS)
    + "</table>",
    "docx": as_word(),
    "xlsx": workbook({"Prices": [["Acme price list"], [], *ROWS]}),
    "pdf": pdf(["\t".join(row) for row in ROWS[:3]], ["\t".join(row) for row in [ROWS[0], *ROWS[3:]]]),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_items(read, kind):
    assert prices(read(FILES[kind], f"prices.{kind}")) == TIERED


@pytest.mark.parametrize(
    "sheet",
    [
        "Plan,1-49 users,50+ users\nTeam,$30,$25\nBusiness,$45,$40\nAll prices are per user per month.,,",
        "Users,Team,Business\n1-49,$30,$45\n50 or more,$25,$40\nAll prices are per user per month.,,",
        "Plan,Min Qty,Price,Unit\nTeam,1,$30,user/month\nTeam,50,$25,user/month\n"
        "Business,1,$45,user/month\nBusiness,50,$40,user/month",
        "Plan,Price per user per month,\n,up to 49,over 49\nTeam,$30,$25\nBusiness,$45,$40",
    ],
    ids=["in columns", "under each plan", "by their minimums", "under a grouping header"],
)
def test_tiers_may_lie_either_way(read, sheet):
    assert prices(read(sheet)) == TIERED


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1.850,00 €", "EUR 1850"),
        ("1.249,5 EUR", "EUR 1249.5"),
        ("2\u00a0450,50 €", "EUR 2450.5"),
        ("CHF 1'850.00", "CHF 1850"),
        ("Rs. 1,85,000", "INR 185000"),
        ("$1,850", "USD 1850"),
        ("$0.0045", "USD 0.0045"),
        ("A$48k", "AUD 48000"),
        ("R 129,00", "ZAR 129"),
        ("8p", "GBP 0.08"),
    ],
)
def test_a_sum_is_read_in_its_own_notation(read, written, meant):
    assert prices(read(f"sep=;\nItem;Price\nPump;{written}")) == {"Pump": meant}


def test_one_sum_settles_the_notation_of_the_others(read):
    assert prices(read("Item;Price EUR\nPump;1.850\nValve;9,50")) == {"Pump": "EUR 1850", "Valve": "EUR 9.5"}


def test_a_header_may_give_thousands(read):
    assert prices(read("Item,Price ($000s per year)\nLicence,48")) == {"Licence": "USD 48000 /year"}


@pytest.mark.parametrize(
    "header",
    ["Cost EUR", "Cost", "Unit Cost", "Base Cost", "Supplier cost", "Purchase price", "EK", "Inkoop"],
)
@pytest.mark.parametrize("comes_first", [False, True])
def test_a_cost_column_is_never_the_price(read, workspace, header, comes_first):
    rows = [["Net price EUR", header], ["92,50", "41,23"], ["1.850,00", "1.104,17"], ["60,00", "31,42"]]
    names = ["Description", "Sensor", "Installation", "Contact"]
    sheet = "\n".join(
        ";".join([name, *row[:: -1 if comes_first else 1]]) for name, row in zip(names, rows, strict=True)
    )
    assert prices(read(sheet)) == {"Sensor": "EUR 92.5", "Installation": "EUR 1850", "Contact": "EUR 60"}
    assert all(fact.is_price_row for fact in approved_facts(workspace, None))


@pytest.mark.parametrize(
    ("sheet", "choice", "meant"),
    [
        ("Item,Trade,RRP\nDoor,£120,£199", 1, "GBP 199"),
        ("Item,List price,Net price\nDoor,€500,€450", 1, "EUR 450"),
        ("Item,Purchase price,Lease per month\nDoor,$900,$30", 0, "USD 900"),
        ("Item,Cost per unit\nDoor,$80", 0, "USD 80 /unit"),
        ("Item;Price\nDoor;€1.200", 0, "EUR 1200"),
        ("Item;Price\nDoor;€1.200", 1, "EUR 1.2"),
        ("Item,Price\nDoor,890 kr", 1, "NOK 890"),
        ("Item,Price ex GST\nDoor,$890", 1, "AUD 890"),
    ],
)
def test_what_is_ambiguous_is_asked_once_and_the_answer_outlives_a_revision(
    read, workspace, sheet, choice, meant
):
    catalogue = read(sheet)
    (todo,) = catalogue.todos
    assert (catalogue.items, todo.kind, todo.blocking) == ((), "column", True)
    map_columns(workspace, **todo.choices[choice].arguments)
    revised = read(f"{sheet}\n{sheet.splitlines()[1].replace('Door', 'Gate')}")
    assert (prices(revised), revised.todos) == ({"Door": meant, "Gate": meant}, ())


def test_a_column_that_was_taken_wrongly_can_be_changed(read, workspace):
    read("Item,Price,Wholesale\nDoor,$90,$60")
    map_columns(workspace, "prices.csv", price=["wholesale"])
    assert prices(catalogue_for(workspace, None)) == {"Door": "USD 60"}
    with pytest.raises(InputError):
        map_columns(workspace, "prices.csv", role=["Colour=name"])


def test_a_name_comes_from_the_name_column_alone(read):
    catalogue = read("Notes,SKU,Product,Supplier,Price\nSlow seller,D-1,Oak door,Birchall Ltd,$90")
    assert [*items(catalogue)] == ["Oak door"]


def test_contract_lengths_are_alternatives_and_a_fee_in_the_row_goes_with_it(read):
    catalogue = read("Product,Monthly 12 months,Monthly 36 months,Connection (each)\nFibre,£48,£39,£99")
    fibre, fee = items(catalogue).values()
    assert [(brief(each), each.min_term_months) for each in fibre.prices] == [
        ("GBP 48 /month", 12),
        ("GBP 39 /month", 36),
    ]
    assert (fee.role, fee.goes_with, fee.for_each) == ("required", (ids(catalogue)["Fibre"],), True)


@pytest.mark.parametrize(
    ("annual", "meant"), [("$20", "USD 20 /user /month"), ("$240", "USD 240 /user /year")]
)
def test_an_annual_column_is_by_the_month_or_the_year_as_its_sums_show(read, annual, meant):
    (team,) = items(read(f"Plan,Monthly,Annual\nTeam,$25,{annual}\nAll prices are per user.,,")).values()
    assert (brief(team.prices[1]), team.prices[1].min_term_months) == (meant, 12)


def test_an_allowance_and_its_overage_are_one_item(read):
    (plan,) = items(read("Plan,Fee per month,Users included,Extra user per month\nTeam,€249,10,€16")).values()
    (price,) = plan.prices
    assert (brief(price), price.base, price.included) == ("EUR 16 /user /month", 249, 10)


def test_plans_across_the_top_are_items_and_their_set_up_is_charged_once(read):
    found = items(
        read("Feature,Solo,Team\nPrice per user per month,$12,$24\nSSO,no,yes\nSetup fee,None,$500")
    )
    assert {name: (item.role, item.for_each) for name, item in found.items()} == {
        "Solo": ("plan", False),
        "Team": ("plan", False),
        "Team, Setup": ("required", False),
    }


def test_packs_minimums_and_graduated_bands_are_typed(read):
    found = items(
        read(
            """
            Item,UOM,Rate,MOQ
            Carton,per 100 pcs,$12.50,500 pcs
            Tape,box of 72 rolls,$25.00,

            Storage
            Band,Per TB per month
            First 10 TB,$24
            Next 40 TB,$19
            Over 50 TB,$13
            """
        )
    )
    carton, tape, storage = (each.prices[0] for each in found.values())
    assert (carton.pack, carton.min_quantity, tape.unit, tape.holds) == (100, 500, "box", 72)
    assert (brief(storage), storage.mode) == ("USD 24≤10 19≤50 13 /TB /month", "graduated")


@pytest.mark.parametrize("cell", ["from $900", "$900 - $1400", "$900 plus 5% handling", "$900 for 3 rooms"])
def test_a_cell_that_says_more_than_a_price_keeps_its_item_in_doubt(read, cell):
    catalogue = read(f"Item,Price\nAudit,{cell}\nSurvey,$50")
    assert [each.items for each in catalogue.unread] == [(ids(catalogue)["Audit"],)]


def test_a_workbook_gives_formats_and_merged_headers_and_hides_what_is_hidden(read, workspace):
    def prepare(book):
        sheet = book["Tariff"]
        for merged in ("A1:D1", "A2:A3", "B2:C2", "D2:D3"):
            sheet.merge_cells(merged)
        for cell in ("B4", "C4"):
            sheet[cell].number_format = "[$£-809]#,##0.000"
        sheet.column_dimensions["D"].hidden = True
        book["Deals"].sheet_state = "hidden"

    tariff = [
        ["Acme"],
        ["Product", "Per line per month", None, "Best price"],
        [None, "1-9", "10+"],
        ["Fibre", 1.125, 1, 0.61],
    ]
    catalogue = read(
        workbook({"Tariff": tariff, "Deals": [["Item", "Price"], ["Copper", "£7"]]}, prepare), "a.xlsx"
    )
    assert prices(catalogue) == {"Fibre": "GBP 1.125≤9 1 /line /month"}
    assert all(
        fact.internal for fact in approved_facts(workspace, None) if "0.61" in fact.text or "£7" in fact.text
    )


def test_a_formula_that_was_never_calculated_is_no_price(read):
    catalogue = read(
        workbook({"Prices": [["Item", "Price USD"], ["Pump", 10], ["Valve", "=B2*2"]]}), "a.xlsx"
    )
    assert prices(catalogue) == {"Pump": "USD 10", "Valve": "USD ?"}


def test_a_workbook_past_the_limit_is_refused_before_it_is_loaded(read, monkeypatch):
    data = workbook({"Prices": [["Item", "Price"], *([f"Part {n}", n] for n in range(30))]})
    monkeypatch.setattr(workbooks, "MOST_CELLS", 50)
    monkeypatch.setattr("openpyxl.load_workbook", lambda *_, **__: pytest.fail("it was loaded"))
    with pytest.raises(TranscriptError):
        read(data, "a.xlsx")


def test_rows_of_bare_sums_are_price_rows_even_unread_and_a_feature_table_is_not(read, workspace):
    sheet = "|Part|A|B|\n|-|-|-|\n|Bolt|21|11|\n|Ask Lee first|||\n\n|Feature|Pro|\n|-|-|\n|Audit log|yes|"
    read(sheet, "a.md")
    assert [fact.is_price_row for fact in approved_facts(workspace, None)] == [True, True, False]


CELLS = [
    "",
    "Team",
    "$30",
    "1.200",
    "9,5 €",
    "10%",
    "1-9",
    "50+",
    "per user",
    "Price",
    "Cost",
    "12 months",
    "free",
]
CELLS += [
    "Min qty",
    "first 10",
    "each",
    "box of 0",
    "per 0 pcs",
    "Monthly",
    "Annual",
    "Setup",
    "$5 + $1 per GB",
]


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=4, max_size=4), min_size=2, max_size=5))
def test_any_table_gives_sound_prices(rows):
    facts = tuple(Fact(id=f"f-{n}", text=" ".join(row)) for n, row in enumerate(rows[1:]))
    body = [TableRow(cells=row, facts=[fact.id]) for row, fact in zip(rows[1:], facts, strict=True)]
    sheet = Sheet(name="a.md", text="In USD.", tables=[Table(header=rows[0], rows=body)])
    source = PriceSource("a", "a.md", None, facts, sheet, {})
    for item in read_source(source, Surroundings({}, Ids((), {}), Choices(), {})).items:
        assert item.value.name
        for price in item.value.prices:
            ends = [tier.up_to if tier.up_to is not None else Decimal("Infinity") for tier in price.tiers]
            assert ends == sorted(ends)
            assert price.pack > 0
            assert price.holds != 0


def test_a_column_may_say_how_many_a_price_is_for(read):
    catalogue = read("Item,Price,Per\nCable tie,3.80 EUR,100\nCable gland,0.95 EUR,1")
    assert [each.prices[0].pack for each in items(catalogue).values()] == [100, 1]


def test_a_longer_hire_is_another_price_and_no_fee_on_top(read):
    catalogue = read("Equipment,Day,Week,4 Weeks\nDigger,$220,$660,$1650\nLift,$140,$380,$890")
    assert {each.role for each in items(catalogue).values()} == {"optional"}


def test_a_name_may_say_how_many_a_pack_holds(read):
    catalogue = read("Item,Price\nPens 50pk,£12\nEnvelopes x500,£18\nClips (box of 20),£2\nBolt M12 x 50,£1")
    assert [each.prices[0].holds for each in items(catalogue).values()] == [50, 500, 20, None]


@pytest.mark.parametrize("note", ["Sold in multiples of 5", "Buy 5 and get 1 free"])
def test_a_number_beside_a_price_that_may_change_the_count_is_unread(read, note):
    catalogue = read(f"Plan,Price per user per month,Notes\nTeam,$25,{note}\nSolo,$9,")
    assert [len(each.items) for each in catalogue.unread] == [1]


@pytest.mark.parametrize(
    ("sheet", "meant"),
    [
        ('Item,Per month\nDesk,"€ 225,- p.p."', {"Desk": "EUR 225 /person /month"}),
        ('Item,Price,Note\nCoach,$1400,"Per day, optional"', {"Coach": "USD 1400 /day"}),
        ("Per van per month,1-9 vans,10+ vans\nLocate,$24,$22", {"Locate": "USD 24≤9 22 /van /month"}),
        ('Product,500,"1,000"\nFlyer,£42,£54', {"Flyer": "GBP 42≤500 ?≤999 54≤1000 /unit"}),
        (
            "Item,One-time,Monthly\nCharger,$8490,\nPortal,,$69",
            {"Charger": "USD 8490", "Portal": "USD 69 /month"},
        ),
    ],
)
def test_the_words_around_a_price_say_what_it_is_for(read, sheet, meant):
    catalogue = read(sheet)
    assert (prices(catalogue), {each.role for each in items(catalogue).values()}) == (meant, {"optional"})


@pytest.mark.parametrize(
    ("cell", "country", "meant"),
    [("$890", "CA", "CAD"), ("890 kr", "NO", "NOK"), ("890", "DE-BY", "EUR"), ("$890", "GB", "USD")],
)
def test_the_sellers_country_settles_a_currency_that_the_sheet_leaves_open(cell, country, meant):
    with Workspace.in_memory(Config.model_validate({"seller": {"country": country}})) as workspace:
        add_sheets(workspace, [Upload(f"Item,Price\nDoor,{cell}", "prices.csv")])
        assert prices(catalogue_for(workspace, None)) == {"Door": f"{meant} 890"}


def test_a_row_of_totals_is_no_price(read):
    catalogue = read("SKU,Product,Price,Currency\nS-1,Scanner,90.00,USD\nTotal,,90.00,")
    assert (prices(catalogue), catalogue.todos) == ({"Scanner": "USD 90"}, ())


@pytest.mark.parametrize(
    ("header", "names"), [("Cover", ["Passenger lifts", "Platform lifts"]), ("Notes", ["M1", "M2"])]
)
def test_the_words_after_a_code_name_the_item_unless_they_are_plainly_remarks(read, header, names):
    assert list(items(read(f"Ref,{header},Rate\nM1,Passenger lifts,£980\nM2,Platform lifts,£540"))) == names
