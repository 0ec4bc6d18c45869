"""The real Claude Code as a host under test, talking to a scripted model on loopback."""

from memsetup.host.client import Client, Run
from memsetup.host.process import HostError
from memsetup.host.replies import Call, Say, Step
from memsetup.host.request import Request

__all__ = ["Call", "Client", "HostError", "Request", "Run", "Say", "Step"]
