"""The npm programs that the tests drive, installed on first use."""

import fcntl
import functools
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from memsetup.harness import Client

NODE_FOLDER = Path(__file__).parent / "node"
MODULES = NODE_FOLDER / "node_modules"
INSTALL = ["install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]


@functools.cache
def node_program(name):
    """The path of "claude", "mcp-server-memory" or "claudelint"."""
    with open(NODE_FOLDER / "package.json") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _installed(name):
            _install(name)
    return _installed(name) or _unavailable(f"npm has no build of {name} for this platform")


def _installed(name):
    # Without its install script, the client's entry in .bin is only a stub.
    pattern = "@anthropic-ai/claude-code-*/claude" if name == "claude" else f".bin/{name}"
    return min(MODULES.glob(pattern), default=None)


def _install(name):
    npm = shutil.which("npm") or _unavailable(f"npm is needed to install {name}")
    done = subprocess.run([npm, *INSTALL], cwd=NODE_FOLDER, capture_output=True, text=True)
    if done.returncode:
        pytest.fail(f"npm install failed:\n{done.stderr}")


def _unavailable(reason):
    if os.environ.get("MEMSETUP_REQUIRE_CLIENT") == "1":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture
def client(tmp_path_factory):
    """The real Claude Code, with a HOME of its own."""
    return Client(node_program("claude"), tmp_path_factory.mktemp("home"))
