"""The customer's copy always says where it stands on tax."""

import pytest

from deal_agent.catalogue.editing import add_item
from deal_agent.checking.actions import carry_out
from deal_agent.config import Config
from deal_agent.pricing.decisions import add_line, confirm_price
from deal_agent.proposal import figures, propose
from deal_agent.workspace import Workspace
from tests.support import add_call


@pytest.mark.parametrize(
    ("choice", "typed", "with_tax"),
    [
        (0, {"text": "Prices exclude VAT at 20%."}, 1200),
        (0, {"text": "Prices include VAT."}, 1000),
        (1, {"rate": "5"}, 1050),
    ],
)
def test_tax_that_nothing_mentions_is_reserved_in_the_copy_and_asked_about(choice, typed, with_tax):
    with Workspace.in_memory(Config.model_validate({"seller": {"country": "GB"}})) as workspace:
        add_item(workspace, "Survey", price="1000", currency="GBP")
        add_call(workspace, "Acme", "2026-02-09", "Joost de Wit (COO): Good morning.")
        add_line(workspace, "Acme", "Survey")
        confirm_price(workspace, "Acme")
        draft = propose(workspace, "Acme")
        (asked,) = (todo for todo in draft.todos if todo.kind == "tax")
        assert not asked.blocking
        assert any(figures.TAX in b.sources and b.audience == "customer" for b in draft.document.blocks)

        carry_out(workspace, asked.choices[choice], typed)
        draft = propose(workspace, "Acme")
        assert draft.pricing.total_with_tax == with_tax
        assert "tax" not in {todo.kind for todo in draft.todos}
