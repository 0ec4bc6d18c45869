"""`memsetup doctor`: does the set-up work on this machine?"""

from pathlib import Path

from memsetup.doctor.agents import agent_lines, agent_promise_lines, chosen_agents, installed_agents
from memsetup.doctor.cost import cost_lines
from memsetup.doctor.history import history_lines
from memsetup.doctor.hooks import hook_lines, run_hooks
from memsetup.doctor.live import promise_lines
from memsetup.doctor.machine import find_client, machine_lines
from memsetup.doctor.original import Original
from memsetup.doctor.promises import PROMISES
from memsetup.doctor.report import Report
from memsetup.doctor.scratch import scratch_copy
from memsetup.doctor.wiring import wiring_lines
from memsetup.errors import SetupError
from memsetup.harness import Client


def run(folder: Path, live: bool, client: Path | None) -> int:
    original = Original(folder)
    binary = find_client(client)
    others = installed_agents(original)
    if live and not (binary or others):
        raise SetupError("--live needs Claude Code, and no `claude` is on PATH. Use --client PATH.")
    report = Report()
    with scratch_copy(original) as scratch:
        report.section("This machine", machine_lines(scratch, binary))
        report.section("Wiring", wiring_lines(original))
        if chosen_agents(original):
            report.section("Other agents", agent_lines(original))
        runs = run_hooks(scratch)
        report.section("Hooks, run in a scratch copy", hook_lines(scratch, runs))
        report.section("In real sessions", history_lines(original))
        report.section("Added to the context", cost_lines(original, runs))
        if live and binary:
            lines = promise_lines(scratch, Client(binary, scratch.home), PROMISES, runs)
            report.section("Promises, through Claude Code and a scripted model", lines)
    for agent, path in others.items() if live else ():
        lines = agent_promise_lines(original, agent, path)
        report.section(f"Promises, through {agent.title} and a scripted model", lines)
    return report.conclude()
