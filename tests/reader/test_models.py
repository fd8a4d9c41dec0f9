"""Getting the base models, and doing without them."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from deal_agent.reader import assembly, hub, load_reader, local
from deal_agent.reader.arrays import WEIGHTS
from deal_agent.reader.base import ROBERTA
from deal_agent.reader.embedding import load_embedder, load_matcher
from deal_agent.reader.vectors import unpack
from deal_agent.training.corpus import load_deals, parse_deals
from deal_agent.training.sheets import load_sheets
from tests.reader.calls import call_of, seen

OBJECTION = "Dana: It's ninety thousand.\nOmar: That price is far more than our budget allows."


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(assembly, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(local, "_LOADED", {})
    return tmp_path / "cache"


def test_without_the_base_model_the_basic_reader_steps_in_and_says_why(cache, tmp_path):
    reader = load_reader(models=tmp_path)
    assert reader.name.startswith("basic")
    assert f"{tmp_path / ROBERTA.repository / 'tokenizer.json'} is missing" in reader.notice
    assert len(seen(reader, OBJECTION, "objection")) == 1
    assert load_embedder(models=tmp_path) is None


def test_weights_with_the_wrong_checksum_are_never_used(cache, tmp_path):
    folder = tmp_path / ROBERTA.repository
    folder.mkdir(parents=True)
    for name in ("tokenizer.json", "model.safetensors"):
        (folder / name).write_text("something else")
    assert "wrong checksum" in load_reader(models=tmp_path).notice
    assert not any(path.is_dir() for path in cache.iterdir())


def test_a_failed_download_is_announced_and_explained(monkeypatch):
    def refuse(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    said = []
    with pytest.raises(hub.ModelUnavailableError, match="some/model could not be downloaded"):
        hub.fetch("some/model", "weights", models=None, revision="0a1b", progress=said.append)
    assert said == ["Downloading weights of some/model (first run only)"]


def test_the_shipped_weights_stay_small():
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 40_000_000


@pytest.mark.downloads
def test_once_set_up_the_reader_needs_neither_the_network_nor_torch():
    assert load_reader().notice is None
    program = """
import socket, sys
socket.socket.connect = socket.getaddrinfo = lambda *arguments, **options: sys.exit("reached for the network")
from deal_agent.reader import load_reader
print(load_reader(progress=print).notice, "torch" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout == "None False\n"


@pytest.mark.downloads
def test_embeddings_are_unit_rows_that_follow_meaning():
    vectors = load_embedder().embed(["It costs too much.", "The price is too high.", "We need SSO.", ""])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    assert load_embedder().embed([]).shape == (0, 384)


@pytest.mark.downloads
def test_the_matcher_sees_a_concern_in_other_words_more_clearly_than_the_general_model():
    texts = [
        "I can't find that much money this year.",
        "Your quote is over our ceiling.",
        "I can't find time.",
    ]

    def margin(embedder):
        said, reworded, other = embedder.embed(texts)
        return said @ reworded - said @ other

    assert margin(load_matcher()) > max(0, margin(load_embedder()))


@pytest.mark.downloads
def test_another_readers_observations_get_the_same_embeddings():
    reader, call = load_reader(), call_of(OBJECTION)
    (ours,) = reader.read(call).observations
    assert ours.vector
    (theirs,) = reader.with_vectors(call, [replace(ours, vector=None)])
    assert np.array_equal(unpack(theirs.vector), unpack(ours.vector))


@pytest.mark.downloads
@pytest.mark.parametrize(
    "remark",
    [
        "Budget is not a problem for us this year.",
        "Our current system is slow and expensive, and the team hates it.",
        "One colleague thought it looked pricey, but I disagree and it's my decision.",
        "Does the dashboard export to PDF?",
    ],
)
def test_the_encoder_knows_what_is_not_an_objection(remark):
    assert seen(load_reader(), f"Dana: What are your thoughts?\nOmar: {remark}", "objection") == []


@pytest.mark.downloads
def test_praise_that_names_a_rival_is_never_a_sure_objection():
    praise = "We used Gong at my last company and your demo was much better."
    script = f"Dana: What are your thoughts?\nOmar: {praise}"
    assert [each for each in seen(load_reader(), script, "objection") if not each.doubtful] == []


def test_the_training_data_parses_and_no_deal_is_on_both_sides_of_the_split():
    folders = ("drills", "deals", "brisk", "untidy", "unseen", "validation")
    titles = [deal.title for folder in folders for deal in load_deals(folder)]
    assert len(set(titles)) == len(titles) > 500
    assert all(sheet.facts and sheet.concerns for sheet in load_sheets())


def test_a_slip_in_the_training_data_is_reported_with_its_line(tmp_path):
    file = tmp_path / "deals.txt"
    file.write_text("# Deal: vans\n## Call: one\nB Omar: {prise a|Too dear.}\n")
    with pytest.raises(ValueError, match=r"deals\.txt, line 3"):
        parse_deals(file)
