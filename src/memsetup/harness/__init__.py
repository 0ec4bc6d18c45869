"""The real Claude Code as a host under test, talking to a scripted model on loopback."""

from memsetup.harness.client import Client, Run
from memsetup.harness.process import HostError
from memsetup.harness.replies import Call, Say, Step
from memsetup.harness.request import Request

__all__ = ["Call", "Client", "HostError", "Request", "Run", "Say", "Step"]
