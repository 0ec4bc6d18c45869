"""Reading and writing files so that a kill or a second writer loses nothing."""

from __future__ import annotations

import json
import os
import stat
import sys

from memhooks.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

TEXT_LIMIT = 4_000_000


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


STRICT_JSON = json.JSONDecoder(parse_constant=_refuse_constant)


def read_text(path: str, limit: int = TEXT_LIMIT) -> str:
    """A UTF-8 file's text, with its line ends and BOM as they are."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise MemError(f"{path}: not a regular file")
    if status.st_size > limit:
        raise MemError(f"{path}: larger than the limit of {limit:,} bytes")
    with open(path, "rb", buffering=0) as file:
        try:
            return file.read().decode()
        except UnicodeDecodeError as error:
            raise MemError(f"{path}: not UTF-8 text (byte {error.start})") from None


def read_lines(path: str) -> list[str]:
    return read_text(path).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_object(path: str, limit: int = TEXT_LIMIT) -> dict[str, Any]:
    """A JSON file that holds an object. An empty file counts as an empty object."""
    text = read_text(path, limit).lstrip("\ufeff")
    try:
        value = STRICT_JSON.decode(text) if text.strip() else {}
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
        for line in file:
            try:
                value = json.loads(line)
            except ValueError:
                continue
            if isinstance(value, dict):
                yield value


def pretty(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def write_bytes(path: str, content: bytes, durable: bool = True) -> None:
    """Replace a file in one step: a reader, or a kill, meets the old content or the new."""
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if os.path.exists(path):
            os.chmod(temporary, os.stat(path).st_mode)
        os.replace(temporary, path)
    finally:
        remove(temporary)


def write_text(path: str, text: str, durable: bool = True) -> None:
    write_bytes(path, text.encode(errors="replace"), durable)


def remove(path: str) -> None:
    try:
        os.unlink(path)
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

    def __init__(self, path: str) -> None:
        self.path = path

    def __enter__(self) -> None:
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        self.descriptor = os.open(self.path, os.O_CREAT | os.O_RDWR, 0o666)
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(self.descriptor, msvcrt.LK_LOCK, 1)
        else:
            import fcntl

            fcntl.flock(self.descriptor, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)
