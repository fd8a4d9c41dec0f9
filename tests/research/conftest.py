import pytest

REVIEW = """# Frostline: a buyer's review

We ran Frostline for a year. Queries on Frostline are fast, even at quarter end.

## Cost

The monthly bill was **unpredictable**, and twice it went 40% over budget. Storage is billed on top.

## Integrations

There is no connector for our patient records system.
"""
NOTES = """Notes from the regional conference.

Two hospitals said that Frostline's compute charges were a surprise in the second year.
One said that Frostline needs extra consultants for every integration.
Glacierworks has the best dashboards that anyone had seen.
"""


@pytest.fixture
def sources(tmp_path):
    folder = tmp_path / "sources"
    folder.mkdir()
    (folder / "review.md").write_text(REVIEW)
    (folder / "notes.txt").write_text(NOTES)
    return folder
