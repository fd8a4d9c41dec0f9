from tests.cli.surface import RELEASED, surface


def test_released_names_are_only_ever_added_to(workspace):
    released, now = set(RELEASED.read_text("utf-8").splitlines()), set(surface(workspace))

    assert released - now == set(), "these were released, and must keep working"
    assert now - released == set(), "run `python -m tests.cli.surface` to release these"
