"""The team's other agents: which are installed here, what each still needs, and its promises."""

from collections.abc import Iterator
from pathlib import Path

from memhooks.api import files
from memsetup.checks.readers.runtime_view import catalog
from memsetup.doctor.live import promise_lines
from memsetup.doctor.original import Original
from memsetup.doctor.promises import PROMISES
from memsetup.doctor.report import Line
from memsetup.doctor.scratch import Scratch, scratch_copy
from memsetup.harness import AGENTS, Agent, HostError
from memsetup.install.agent_configs import entries_in, gaps


def chosen_agents(original: Original) -> list[type[Agent]]:
    return [AGENTS[name] for name in entries_in(original.project.setup) if name in AGENTS]


def installed_agents(original: Original) -> dict[type[Agent], Path]:
    return {client: binary for client in chosen_agents(original) if (binary := client.find())}


def unwired_files(original: Original, client: type[Agent]) -> list[str]:
    found = gaps(original.project.setup, original.repo.text)
    return [gap.file for gap in found if gap.agent == client.name]


def agent_lines(original: Original) -> Iterator[Line]:
    installed = installed_agents(original)
    for client in chosen_agents(original):
        if unwired := " and ".join(unwired_files(original, client)):
            yield Line("FAIL", client.title, f"{unwired} must be completed; run `memsetup init`")
        elif client not in installed:
            yield Line("info", client.title, f"not installed: no `{client.name}` is on PATH")
        else:
            yield _trust_line(client(installed[client], Path.home()), original.root)


def _trust_line(agent: Agent, root: Path) -> Line:
    try:
        steps = agent.missing_trust(root)
    except (HostError, OSError) as error:
        return Line("warn", agent.title, f"{agent.binary} did not say what it trusts: {error}")
    if steps:
        return Line("warn", agent.title, f"installed, but it runs no hooks yet. {' '.join(steps)}")
    return Line("ok", agent.title, f"{agent.binary}; it needs no further step")


def agent_promise_lines(original: Original, client: type[Agent], binary: Path) -> Iterator[Line]:
    if unwired_files(original, client):
        yield Line("skip", "Every promise", "its hooks are not wired")
        return
    with scratch_copy(original) as scratch:
        _wire(scratch, client.name)
        yield from promise_lines(scratch, client(binary, scratch.home), PROMISES)


def _wire(scratch: Scratch, name: str) -> None:
    """Only what is ours: the user's own hooks and servers must not run."""
    original = scratch.original
    for path, entries in entries_in(original.project.setup)[name].items():
        scratch.write(path, entries if isinstance(entries, str) else files.pretty(entries))
    for path in catalog().agents[name].get("files", {}):
        if text := original.repo.text(path):
            scratch.write(path, text)
