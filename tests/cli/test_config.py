import pytest

from deal_agent.config import load_config

CONFIG = '[seller]\nname = "Zoë"\n\n[budgets]\ningest = 0.05\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "config.toml").write_bytes(CONFIG.replace("\n", newline).encode(encoding))

    config = load_config(tmp_path)

    assert (config.seller.name, str(config.budgets.ingest)) == ("Zoë", "0.05")


def test_a_config_pasted_from_a_page_reads_the_same(tmp_path):
    pasted = CONFIG.replace(" = ", "\N{NO-BREAK SPACE}= ").replace("ë", "e\N{COMBINING DIAERESIS}")
    (tmp_path / "config.toml").write_text(f"```toml\n{pasted}```\n", encoding="utf-8")

    config = load_config(tmp_path)

    assert (config.seller.name, str(config.budgets.ingest)) == ("Zoë", "0.05")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[budgets\ningest = 1", "line 1"),
        ("[budgets]\ningest = -1", "budgets.ingest is wrong"),
        ("[budgets]\ningets = 1", 'did you mean "ingest"'),
        ("[budget]\ningest = 1", 'did you mean "budgets"'),
        ('[models.cheap]\nprovider = "acme"\nmodel = "x"', "models.cheap.provider is wrong"),
    ],
)
def test_a_broken_config_gets_one_sentence(run, home, text, cause):
    home.mkdir()
    (home / "config.toml").write_text(text)

    [sentence] = run("deals", exit_code=2).stderr.splitlines()

    assert "config.toml" in sentence
    assert cause in sentence
