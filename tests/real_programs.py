"""The npm programs that the tests drive, installed on first use."""

import functools
import math
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from memhooks.core.files import Lock
from memsetup.harness import AGENTS, Client

NODE_FOLDER = Path(__file__).parent / "node"
# The other agents' clients take over a gigabyte, so they are installed only when asked for.
AGENTS_FOLDER = NODE_FOLDER / "agents"
ASK_FOR_AGENTS = ("MEMSETUP_AGENTS", "MEMSETUP_REQUIRE_CLIENT")
# Without their install scripts, these clients' entries in .bin are only stubs.
BINARIES = {"claude": "@anthropic-ai/claude-code-*/claude", "opencode": "opencode-*/bin/opencode"}
INSTALL = ["install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]


@functools.cache
def node_program(name, folder=None):
    """The path of a client, of "mcp-server-memory" or of "claudelint"."""
    is_other_agent = name in AGENTS and name != Client.name
    folder = folder or (AGENTS_FOLDER if is_other_agent else NODE_FOLDER)
    with Lock(str(folder / "node_modules/.install.lock"), wait=math.inf):
        if not _installed(folder, name):
            _install(folder, name)
    return _installed(folder, name) or _unavailable(f"npm has no build of {name} for this platform")


def _installed(folder, name):
    found = folder.glob("node_modules/" + BINARIES.get(name, f".bin/{name}"))
    return min((path for path in found if "opencode-ai" not in path.parts), default=None)


def _install(folder, name):
    if folder != NODE_FOLDER and "1" not in map(os.environ.get, ASK_FOR_AGENTS):
        pytest.skip(f"set MEMSETUP_AGENTS=1 to install {name}")
    npm = shutil.which("npm") or _unavailable(f"npm is needed to install {name}")
    done = subprocess.run([npm, *INSTALL], cwd=folder, capture_output=True, text=True)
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
