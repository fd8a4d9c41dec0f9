import pytest

from tests.deals.calls import CALL


@pytest.fixture
def write(tmp_path):
    def file(text=CALL, name="call.txt"):
        path = tmp_path / "calls" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return file


@pytest.fixture
def ingest(run):
    def one(path, *options, deal="Acme"):
        return run.json("ingest", path, "--deal", deal, *options)["files"][0]

    return one
