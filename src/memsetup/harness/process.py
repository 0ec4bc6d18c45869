"""One process of a client: run to its end, or spoken to in Claude Code's stream-json."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

Event = dict[str, Any]


class HostError(Exception):
    """The client did not start, failed or ran out of time."""


def complete(
    title: str, command: Sequence[str], cwd: Path, env: Mapping[str, str], timeout: float
) -> None:
    """Run a client that needs no input."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stderr:
        with _start(title, command, cwd, env, stderr) as process:
            try:
                stdout, _ = process.communicate(timeout=timeout)
                cause = f"exited with {process.returncode}" if process.returncode else ""
            except subprocess.TimeoutExpired:
                stdout, cause = "", f"took over {timeout} s"
            finally:
                kill(process)
        stderr.seek(0)
        output = stdout + stderr.read()
    if cause:
        raise HostError(f"{title} {cause}.\n{output}".strip())


def converse(
    command: Sequence[str],
    prompts: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    timeout: float,
) -> list[Event]:
    """Send each prompt once the one before has its result; return every event."""
    # A file, because a pipe that nobody reads would block the client once it is full.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stderr:
        with _start("Claude Code", command, cwd, env, stderr) as process:
            deadline = time.monotonic() + timeout
            watchdog = threading.Timer(timeout, kill, [process])
            watchdog.start()
            try:
                events = _exchange(process, prompts)
                process.wait()
            except BaseException:
                kill(process)
                raise
            finally:
                watchdog.cancel()
        results = [event for event in events if event["type"] == "result"]
        if process.returncode == 0 and len(results) >= len(prompts):
            return events
        stderr.seek(0)
        timed_out = time.monotonic() >= deadline
        cause = f"took over {timeout} s" if timed_out else f"exited with {process.returncode}"
        last_result = results[-1].get("result", "") if results else ""
        raise HostError(f"Claude Code {cause}.\n{stderr.read()}{last_result}".strip())


def _start(
    title: str, command: Sequence[str], cwd: Path, env: Mapping[str, str], stderr: IO[str]
) -> subprocess.Popen[str]:
    try:
        return subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise HostError(f"{title} did not start: {error}") from error


def _exchange(process: subprocess.Popen[str], prompts: Sequence[str]) -> list[Event]:
    assert process.stdin and process.stdout
    events: list[Event] = []
    stream = (json.loads(line) for line in process.stdout if line.startswith("{"))
    # A client that has already died is reported by its exit status.
    with suppress(BrokenPipeError), process.stdin:
        for prompt in prompts:
            message = {"type": "user", "message": {"role": "user", "content": prompt}}
            print(json.dumps(message), file=process.stdin, flush=True)
            for event in stream:
                events.append(event)
                if event["type"] == "result":
                    break
    return [*events, *stream]


def kill(process: subprocess.Popen[str]) -> None:
    if sys.platform == "win32":
        process.kill()
        return
    # The whole group: a child that lives on would hold the output pipe open.
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
