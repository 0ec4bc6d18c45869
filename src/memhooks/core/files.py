"""Reading and writing files so that a kill or a second writer loses nothing."""

from __future__ import annotations

import os
import stat
import sys
import time

from memhooks.core import quick_json
from memhooks.core.errors import MemError
from memhooks.core.repository import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

TEXT_LIMIT = 4_000_000
POLL_SECONDS = 0.01
COMMAND_WAIT_SECONDS = 60.0
HOOK_WAIT_SECONDS = 0.7

# The time after which this process waits for nobody; None in a command.
_deadline: float | None = None


def start_hook_deadline() -> None:
    """For a hook: all its waits together end within a second."""
    global _deadline
    _deadline = time.monotonic() + HOOK_WAIT_SECONDS


def has_deadline() -> bool:
    return _deadline is not None


def seconds_left() -> float:
    """The seconds that one wait for another process may take from now."""
    if _deadline is None:
        return COMMAND_WAIT_SECONDS
    return max(_deadline - time.monotonic(), 5 * POLL_SECONDS)


class BusyError(MemError):
    """Another process holds a lock. A hook leaves that work for a later one."""


def read_text(path: str, limit: int = TEXT_LIMIT, errors: str = "strict") -> str:
    """A UTF-8 file's text, with its line ends and BOM as they are.

    `errors="replace"` is for text that is only shown, and never written back.
    """
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise MemError(f"{path}: not a regular file")
    if status.st_size > limit:
        raise MemError(f"{path}: larger than the limit of {limit:,} bytes")
    with open(path, "rb", buffering=0) as file:
        try:
            return file.read().decode(errors=errors)
        except UnicodeDecodeError as error:
            raise MemError(f"{path}: not UTF-8 text (byte {error.start})") from None


def read_lines(path: str, errors: str = "strict") -> list[str]:
    text = read_text(path, errors=errors)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_object(path: str, limit: int = TEXT_LIMIT) -> dict[str, Any]:
    """A JSON file that holds an object. An empty file counts as an empty object."""
    text = read_text(path, limit).lstrip("\ufeff")
    try:
        value = quick_json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        cause = "merge conflict markers" if "\n<<<<<<< " in f"\n{text}" else error
        raise MemError(f"{path}: invalid JSON: {cause}") from None
    if not isinstance(value, dict):
        raise MemError(f"{path}: must hold a JSON object")
    return value


def json_lines(path: str) -> Iterator[dict[str, Any]]:
    """The objects in one of our own logs. A kill may have cut a line short: it is skipped."""
    if not os.path.exists(path):
        return
    with open(path, "rb") as file:
        for line in iter(lambda: file.readline(TEXT_LIMIT), b""):
            try:
                value = quick_json.loads(line.decode())
            except ValueError:
                continue
            if isinstance(value, dict):
                yield value


def pretty(value: object) -> str:
    import json

    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def write_bytes(path: str, content: bytes, durable: bool = True) -> None:
    """Replace a file in one step: a reader, or a kill, meets the old content or the new.

    A durable file is prepared in the git folder, where a kill leaves nothing for `git status`.
    """
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    if durable and (git_folder := Checkout(os.path.abspath(folder)).common):
        try:
            return _write_through(git_folder, path, content, durable)
        except OSError:
            pass  # It is read-only, or on another disk.
    return _write_through(folder, path, content, durable)


def _write_through(folder: str, path: str, content: bytes, durable: bool) -> None:
    temporary = os.path.join(folder, f".memsetup-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if os.path.exists(path):
            os.chmod(temporary, os.stat(path).st_mode)
        replace(temporary, path)
    finally:
        remove(temporary)


def replace(source: str, target: str) -> None:
    _despite_readers(lambda: os.replace(source, target))


def _despite_readers(change: Callable[[], None]) -> None:
    """Windows refuses to replace or delete a file for as long as anyone has it open."""
    deadline = time.monotonic() + (seconds_left() if sys.platform == "win32" else 0)
    while True:
        try:
            return change()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(POLL_SECONDS)


def write_text(path: str, text: str, durable: bool = True) -> None:
    write_bytes(path, text.encode(errors="replace"), durable)


def remove(path: str) -> None:
    try:
        _despite_readers(lambda: os.unlink(path))
    except FileNotFoundError:
        return


def listing(folder: str, suffix: str) -> list[str]:
    """The paths of a folder's files, sorted, without links and hidden files."""
    if not os.path.isdir(folder):
        return []
    return sorted(
        entry.path
        for entry in os.scandir(folder)
        if entry.name.endswith(suffix)
        and not entry.name.startswith(".")
        and entry.is_file(follow_symlinks=False)
    )


def stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def is_within(path: str, folder: str) -> bool:
    return (os.path.normcase(path) + os.sep).startswith(os.path.normcase(os.path.join(folder, "")))


class Lock:
    """One holder at a time, across processes. The system frees it when its holder dies."""

    def __init__(self, path: str, wait: float | None = None) -> None:
        """After `wait` seconds, by default all that a hook has left, entering raises BusyError."""
        self.path = path
        self.wait = wait

    def __enter__(self) -> None:
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        self.descriptor = os.open(self.path, os.O_CREAT | os.O_RDWR, 0o666)
        deadline = time.monotonic() + (seconds_left() if self.wait is None else self.wait)
        while not self._take():
            if time.monotonic() >= deadline:
                os.close(self.descriptor)
                raise BusyError(f"{self.path}: another process holds this lock. Try again later.")
            time.sleep(POLL_SECONDS)

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)

    def _take(self) -> bool:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(self.descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self.descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Windows has no one error for a lock that is held.
            if sys.platform == "win32" or isinstance(error, BlockingIOError):
                return False
            raise
        return True
