import json

import pytest

from evals.judge.truth import from_key
from evals.keys import load_folder

SHEET = """\
# Ledgerly

- Ledgerly keeps an audit log of every change for 7 years.
- Ledgerly holds a SOC 2 Type I report.
- The mobile app works on iOS and Android phones.
- Go-live is 6 weeks after signature.
- The licence costs $30 per user per month.
- Onboarding costs $2,000, paid once.
"""
CALLS = [
    """\
Dana: Thanks for joining. How big is the team?
Priya: We have 40 users. Closing the books takes us nine days.
Priya: I'm worried about our auditors. We can't sign unless every change is kept in an audit log.
Dana: I could probably get you 15% off, and I will confirm that tomorrow.
Priya: Our budget is $20,000 for the first year and we cannot go over it.
""",
    """\
Dana: Good to see you again.
Omar: Security is a blocker for us. We must have a SOC 2 Type II report before we sign.
Dana: Understood. Anything else?
Priya: The budget has been cut, so we cannot spend more than $18,000 for the first year.
""",
    """\
Dana: Hello again, how was the holiday?
Priya: Lovely, thanks. Our deadline is firm, we have to be live by June 30.
Dana: Noted. I'll write it all up.
""",
]
KEY = {
    "sellers": ["Dana"],
    "dates": ["2026-02-02", "2026-02-16", "2026-03-02"],
    "objections": [
        {
            "concern": "Audit",
            "categories": ["security"],
            "mentions": [[1, 3]],
            "cues": ["auditors"],
            "answer": "7 years",
        },
        {
            "concern": "Budget",
            "categories": ["price"],
            "mentions": [[1, 5], [2, 4]],
            "cues": ["$18,000"],
            "answer": "$30 per user",
        },
        {"concern": "Type II", "categories": ["security"], "mentions": [[2, 2]], "cues": ["Type II"]},
        {
            "concern": "Deadline",
            "categories": ["timeline"],
            "mentions": [[3, 2]],
            "cues": ["June 30"],
            "answer": "6 weeks",
        },
    ],
    "superseded": [{"old": "$20,000", "new": "$18,000"}],
    "traps": [{"at": [1, 2]}],
}


@pytest.fixture
def folder(tmp_path):
    """One small deal with a key."""
    deal = tmp_path / "deals" / "acme"
    deal.mkdir(parents=True)
    (deal / "facts.md").write_text(SHEET)
    (deal / "key.json").write_text(json.dumps(KEY))
    for number, call in enumerate(CALLS, 1):
        (deal / f"call-{number}.txt").write_text(call)
    return deal


@pytest.fixture
def deal(folder):
    return load_folder(folder)[0]


@pytest.fixture
def truth(deal):
    return from_key(deal)
