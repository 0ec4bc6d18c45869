"""The other agents' config"""

from collections.abc import Iterator

from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import catalog, setup_of
from memsetup.checks.registry import Problem, check
from memsetup.install.agent_configs import gaps, left_over


@check("agent-unwired", "error")
def agent_unwired(repo: Repo) -> Iterator[Problem]:
    """Run `memsetup init`, which adds it and keeps the rest of the file. Plain Copier leaves TOML,
    and JSON that may have comments, as they are."""
    if setup := setup_of(repo):
        for gap in gaps(setup.value, repo.text):
            yield Problem(gap.file, 1, f"The file {gap.cause}. For {gap.agent}, add {gap.addition}")


@check("agent-left-over", "warning")
def agent_left_over(repo: Repo) -> Iterator[Problem]:
    """Run `memsetup update`, which takes that out and keeps the rest of the file."""
    if setup := setup_of(repo):
        for name, what in left_over(setup.value, repo.text, catalog()):
            yield Problem(name, 1, f"The file has {what}, which no answer asks for.")
