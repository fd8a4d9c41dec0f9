import pytest

from deal_agent import playbook
from deal_agent.checking import carry_out, list_todos
from deal_agent.errors import InputError
from deal_agent.proposal import ProposeOptions, propose


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        ("Past 9% off it has to come to me.", ("discount", 9)),
        ("net 40 is our ceiling really", ("payment", 40)),
        ("Two years is the least we will bother with.", ("term", 24)),
    ],
)
def test_feedback_that_is_not_understood_offers_its_figure_as_a_limit(workspace, words, limit):
    (todo,) = playbook.give_feedback(workspace, words).todos
    carry_out(workspace, todo.choices[0])
    (rule,) = (each for each in playbook.list_rules(workspace).rules if each.limit)
    assert (rule.limit.subject, rule.limit.value) == limit


def test_an_instruction_that_is_stopped_offers_its_figures_as_values(workspace, new_deal):
    new_deal("Acme")
    with pytest.raises(InputError) as stopped:
        propose(workspace, "Acme", ProposeOptions(instruction="Shave 7% off if they stay 18 months, say."))
    assert [dict(each.arguments) for each in stopped.value.remedies[:2]] == [
        {"deal": "Acme", "discount": "7"},
        {"deal": "Acme", "term": "18"},
    ]


@pytest.mark.parametrize("choice", [0, -1], ids=["as a limit", "as guidance"])
def test_a_figure_that_limits_nothing_holds_proposals_back_until_it_is_decided(workspace, new_deal, choice):
    def blocking():
        return [each for each in list_todos(workspace, "Acme").todos if each.kind == "rule" and each.blocking]

    new_deal("Acme")
    playbook.add_rule(workspace, "Finance gets twitchy past fifteen percent")
    (todo,) = blocking()
    carry_out(workspace, todo.choices[choice])
    assert blocking() == []
