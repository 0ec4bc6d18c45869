import pytest

from memsetup.harness import AGENTS
from real_programs import node_program

OTHERS = ["codex", "gemini", "copilot", "opencode"]


@pytest.fixture
def team(make_repo):
    """The full profile, for every agent."""
    return make_repo("full", agents=OTHERS)


@pytest.fixture
def start(tmp_path_factory):
    """`start("codex")`: that real client, with a home of its own."""
    return lambda name: AGENTS[name](node_program(name), tmp_path_factory.mktemp("home"))


@pytest.fixture(params=OTHERS)
def agent(request, start):
    return start(request.param)
