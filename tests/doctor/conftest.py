import os
import shutil

import pytest

from memsetup.commands.doctor import run
from memsetup.doctor.live import promise_lines
from memsetup.doctor.original import Original
from memsetup.doctor.promises import PROMISES
from memsetup.doctor.scratch import scratch_copy
from memsetup.harness import Client


class Output:
    def __init__(self, status, text):
        self.status = status
        self.text = text

    def lines(self, status):
        start = f"  {status:<4}  "
        return [line[len(start) :] for line in self.text.split("\n") if line.startswith(start)]

    def line(self, status, subject):
        found = [line for line in self.lines(status) if line.startswith(subject)]
        assert found, f"no {status} line for {subject}:\n{self.text}"
        return found[0]


@pytest.fixture(autouse=True)
def _no_installed_client(monkeypatch, tmp_path_factory):
    """The developer's own Claude Code is never started."""
    folders = []
    for folder in os.get_exec_path():
        if shutil.which("claude", path=folder):
            others = tmp_path_factory.mktemp("bin")
            for name in set(os.listdir(folder)) - {"claude"}:
                (others / name).symlink_to(os.path.join(folder, name))
            folder = str(others)
        folders.append(folder)
    monkeypatch.setenv("PATH", os.pathsep.join(folders))


@pytest.fixture
def doctor(capsys):
    def examine(folder, live=False, client=None):
        status = run(folder, live, client)
        return Output(status, capsys.readouterr().out)

    return examine


@pytest.fixture
def prove(client):
    """`prove(repo, "recall")`: the lines of only these promises, by their functions' names."""

    def lines(repo, *names):
        by_name = {promise.prepare.__name__: promise for promise in PROMISES}
        with scratch_copy(Original(repo.root)) as scratch:
            agent = Client(client.binary, scratch.home)
            return list(promise_lines(scratch, agent, [by_name[name] for name in names]))

    return lines
