import sys

import pytest

if sys.version_info < (3, 11):
    pytest.skip("the graphiti extra needs Python 3.11", allow_module_level=True)

from graphiti.outboxes import point_at, sync
from graphiti.server import FakeGraphiti
from memsetup.memory.graphiti import delivery


@pytest.fixture
def stopped_server(monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1")
    server = FakeGraphiti()
    yield server
    server.stop()


@pytest.fixture
def server(stopped_server):
    stopped_server.start()
    return stopped_server


@pytest.fixture
def unasked(make_repo, stopped_server):
    """A project that names the server, and whose user has allowed nothing yet."""
    repo = make_repo("full")
    point_at(repo, stopped_server.url)
    repo.commit()
    return repo


@pytest.fixture
def repo(unasked, capsys):
    sync(unasked, enable=True)
    capsys.readouterr()
    return unasked


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The back-off's waits, noted instead of slept."""
    noted = []
    monkeypatch.setattr(delivery, "sleep", noted.append)
    return noted
