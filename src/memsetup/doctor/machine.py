"""The programs that the set-up needs on this machine."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from memhooks.api import GitError, wording
from memsetup.catalog import LAUNCHER, RUNTIME_FILE
from memsetup.doctor.report import Line
from memsetup.doctor.scratch import PYTHON_CACHE, Scratch, last_line
from memsetup.errors import SetupError
from memsetup.git import git
from memsetup.harness import Client, HostError

OLDEST_PYTHON = "3.9"
# What is lost before each version of Claude Code, newest first.
CLIENT_NEEDS = {
    "2.1.269": "triage and the recovery of a lost signal stay off, as it does not say whether a "
    "person is there",
    "2.1.176": "writing a draft may ask for permission",
}
# Runs in the hooks' Python, which may be 3.9.
_SURVEY = """
import json, sys
survey = {"version": sys.version.split()[0], "fts5": "", "broken": []}
try:
    import sqlite3
    sqlite3.connect(":memory:").execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
except Exception as error:
    survey["fts5"] = str(error)
try:
    exec(open(sys.argv[1], encoding="utf-8").read().split("\\n#### ")[1].partition("\\n")[2])
    importer = Importer(sys.argv[1], "")
    sys.meta_path.insert(0, importer)
    paths = [path for path in importer.sections() if path.endswith(".py")]
except Exception as error:
    paths = []
    survey["broken"].append(f"{sys.argv[1]}: {type(error).__name__}: {error}")
for module in (path[:-3].replace("/", ".").removesuffix(".__init__") for path in paths):
    try:
        __import__(module)
    except Exception as error:
        survey["broken"].append(f"{module}: {type(error).__name__}: {error}")
print(json.dumps(survey))
"""


def find_client(given: Path | None) -> Path | None:
    found = shutil.which(given or "claude") or (given and shutil.which(given.absolute()))
    if given and not found:
        raise SetupError(f"--client {given}: not a program. Give the path of Claude Code.")
    return Path(found).absolute() if found else None


def machine_lines(scratch: Scratch, binary: Path | None) -> Iterator[Line]:
    yield from _python_lines(scratch)
    yield _git_line(scratch)
    yield _client_line(scratch, binary)


def _python_lines(scratch: Scratch) -> Iterator[Line]:
    # From the user's folder and environment, by which a version manager chooses. The launcher
    # remembers its choice in the copy, so later runs need neither.
    launcher = ["sh", str(scratch.root / LAUNCHER), "--help"]
    started = scratch.run(launcher, env=os.environ, cwd=scratch.original.root)
    cache = scratch.root / PYTHON_CACHE
    python = os.fsdecode(cache.read_bytes()).rstrip("\n") if cache.is_file() else ""
    done = scratch.run([python, "-IS", "-c", _SURVEY, str(scratch.root / RUNTIME_FILE)])
    try:
        survey = json.loads(last_line(done.stdout))
    except ValueError:
        cause = last_line(started.stderr or done.stderr)
        yield Line("FAIL", "Python", f"the launcher starts none: {scratch.as_original(cause)}")
        return
    if _is_older(survey["version"], OLDEST_PYTHON):
        need = f"the hooks need {OLDEST_PYTHON} or newer on PATH"
        yield Line("FAIL", "Python", f"{python} is {survey['version']}, and {need}")
        return
    yield Line("ok", "Python", f"{survey['version']}, {python}")
    if not survey["fts5"]:
        yield Line("ok", "SQLite FTS5")
    elif scratch.original.has("search"):
        yield Line("warn", "SQLite FTS5", f"{survey['fts5']}; search uses the slower keyword scan")
    else:
        yield Line("skip", "SQLite FTS5", "missing, and no enabled feature searches")
    if survey["broken"] or started.returncode:
        cause = wording.some(survey["broken"], 1) or last_line(started.stderr)
        yield Line("FAIL", "Launcher and runtime", scratch.as_original(cause))
    else:
        yield Line("ok", "Launcher and runtime", "every module loads")


def _git_line(scratch: Scratch) -> Line:
    loss = "checkpoints name no branch, and a start in a subfolder gets no hooks"
    try:
        version = git(scratch.base, "--version").removeprefix("git version")
    except GitError as error:
        return Line("warn", "git", f"{error} Without it, {loss}.")
    if not scratch.original.in_git:
        return Line("warn", "git", f"this is no repository, so {loss}")
    return Line("ok", "git", version)


def _client_line(scratch: Scratch, binary: Path | None) -> Line:
    if binary is None:
        return Line("warn", "Claude Code", "no `claude` on PATH; name it with --client")
    empty = scratch.base / "empty"
    empty.mkdir()
    try:
        run = Client(binary, scratch.home).run(empty, "Hello", args=["--strict-mcp-config"])
    except HostError as error:
        return Line("FAIL", "Claude Code", f"{binary}: {error}")
    versions = (event.get("claude_code_version") for event in run.events)
    version, needed = str(next(filter(None, versions), "")), next(iter(CLIENT_NEEDS))
    found = f"{version or 'unknown version'}, {binary}; memsetup needs {needed} or newer"
    if losses := [loss for since, loss in CLIENT_NEEDS.items() if _is_older(version, since)]:
        advice = "Run `claude update`"
        return Line("warn", "Claude Code", f"{found}. With this one, {'; '.join(losses)}. {advice}")
    return Line("ok", "Claude Code", found)


def _is_older(version: str, other: str) -> bool:
    first, second = (list(map(int, re.findall(r"\d+", text)[:3])) for text in (version, other))
    return first < second
