"""Price lists in the forms that have misled this product or others, from the file to the total."""

import json
from pathlib import Path

import pytest

LISTS = Path(__file__).parent / "lists"


@pytest.fixture
def price_from(run):
    def build(name):
        run("facts", "add", *(each for each in (LISTS / name).iterdir() if each.stem not in ("call", "key")))
        run("ingest", LISTS / name / "call.txt", "--deal", "Acme", "--seller", "Sam")
        return lambda *arguments: run.json("price", *arguments, "--deal", "Acme")

    return build


@pytest.mark.parametrize("name", sorted(each.parent.name for each in LISTS.glob("*/key.json")))
def test_it_reaches_its_total(price_from, name):
    key, price = json.loads((LISTS / name / "key.json").read_text()), price_from(name)
    pricing = price("show")
    assert (pricing["currency"], pricing["total"]) == (key["currency"], key["total"])
    assert pricing["complete"] or name.startswith("awkward"), "Only an awkward case may also raise a question"


def test_a_cost_column_is_in_no_price(price_from):
    price = price_from("cost-column")
    assert not price("show")["complete"]
    price("add", "Temperature sensor", "--quantity", "10")
    pricing = price("add", "Installation", "--quantity", "1")
    assert (pricing["complete"], pricing["total"]) == (True, "2775.00")
    assert not any(cost in json.dumps(pricing) for cost in ("41.2", "41,2", "1100", "1,100", "1.100"))


def test_vat_that_was_typed_as_a_line_follows_the_days(price_from):
    price = price_from("stale-vat")
    price("add", "VAT", "--price", "2000")
    pricing = price("add", "Data Engineer", "--quantity", "20")
    assert (pricing["total"], pricing["tax"], pricing["total_with_tax"]) == (
        "20000.00",
        "4000.00",
        "24000.00",
    )
