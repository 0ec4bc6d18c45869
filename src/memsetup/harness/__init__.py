"""The real clients as hosts under test, each talking to a scripted model on loopback."""

from memsetup.harness.agent import Agent
from memsetup.harness.client import Client, Run
from memsetup.harness.codex import Codex
from memsetup.harness.copilot import Copilot
from memsetup.harness.gemini import Gemini
from memsetup.harness.opencode import OpenCode
from memsetup.harness.process import HostError
from memsetup.harness.replies import Call, Full, Say, Step
from memsetup.harness.request import Request

# By their names in the catalogue. `Client` is Claude Code.
AGENTS: dict[str, type[Agent]] = {
    agent.name: agent for agent in (Client, Codex, Gemini, Copilot, OpenCode)
}

__all__ = [
    "AGENTS",
    "Agent",
    "Call",
    "Client",
    "Full",
    "HostError",
    "Request",
    "Run",
    "Say",
    "Step",
]
