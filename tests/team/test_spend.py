from tests.routing.test_race import race_eight_processes


def test_eight_processes_never_take_the_bill_past_a_cap_held_in_postgresql(new_url):
    race_eight_processes(new_url("postgresql"))


def test_spending_adds_up_and_reconciles_alike_on_every_back_end(ledger):
    store, caps = ledger.spend, {"deal": 100, "month": 10_000_000_000}
    deal = ledger.memory.deals.ensure("Bakery")
    store.save_job("job", task="ingest", deal_id=deal.id, policy="balanced", budget=100)

    def reserve(amount, lease_seconds=60):
        line = {"tier": "cheap", "model": "model", "label": "turn 1", "escalation": None}
        return store.reserve("job", amount=amount, headroom=0, caps=caps, lease_seconds=lease_seconds, **line)

    abandoned, live = reserve(60, lease_seconds=-1), reserve(30)
    assert store.standing(deal.id, caps)["deal"] == (100, 60, 30)
    assert reserve(11) is None
    store.settle(live, state="settled", amount=5)
    store.reconcile({abandoned: 7})
    store.set_team_cap("month", 5_000_000_000)
    assert store.standing(None, caps) == {"month": (5_000_000_000, 12, 0)}
    (job,) = store.jobs(deal_id=deal.id)
    assert (job.deal_name, [request.state for request in job.requests]) == (
        "Bakery",
        ["reconciled", "settled"],
    )
