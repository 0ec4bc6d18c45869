"""The folder under check: each file is read and parsed once."""

import os
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from memhooks.api import files
from memsetup import git
from memsetup.checks.readers.json_file import JsonFile

SHARED_SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
PERSONAL_MEMORY = "_memory/local/"
# A command line has a limit, and it is lowest on Windows.
_PATHS_A_CALL = 100
_SCRIPT_START = 200_000


class Repo:
    """Files go by their POSIX path from `root`. One that is absent or unreadable reads as None."""

    def __init__(self, root: Path, since: str = "") -> None:
        self.root = root
        # The commit or branch from which the change under review starts, if one was given.
        self.since = since
        # What could not be checked, where that is no fault of the repository.
        self.notes: list[str] = []
        self.unreadable: dict[str, tuple[int, str]] = {}
        self.texts: dict[str, str] = {}
        self.json_files: dict[str, JsonFile] = {}
        self._names: dict[str, dict[str, list[str]]] = {}

    def has(self, name: str) -> bool:
        return os.path.isfile(os.path.join(self.root, name))

    def text(self, name: str, limit: int = files.TEXT_LIMIT) -> str | None:
        """With LF line ends and no BOM."""
        if name in self.texts or name in self.unreadable:
            return self.texts.get(name)
        path = os.path.join(self.root, name)
        if os.path.isfile(path):
            self._read(name, path, limit)
        elif os.path.islink(path) and not os.path.exists(path):
            self.unreadable[name] = 1, "The file is a link that leads nowhere."
        return self.texts.get(name)

    def _read(self, name: str, path: str, limit: int) -> None:
        try:
            with open(path, "rb", buffering=0) as file:
                if os.fstat(file.fileno()).st_size > limit:
                    self.unreadable[name] = 1, f"The file is over the limit of {limit:,} bytes."
                else:
                    text = file.readall().decode().removeprefix("\ufeff")
                    self.texts[name] = text.replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            self.unreadable[name] = line, "The file is not UTF-8."
        except OSError as error:
            self.unreadable[name] = 1, f"The file cannot be read: {error.strerror}."

    def first_line(self, name: str) -> bytes:
        return b"".join(self.head(name).partition(b"\n")[:2])

    def head(self, name: str) -> bytes:
        """A script's start as it is on disk: a CR matters there, and the rest may be binary."""
        with suppress(OSError):
            if self.has(name):
                with open(self.root / name, "rb") as file:
                    return file.read(_SCRIPT_START)
        return b""

    def json(self, name: str, limit: int = files.TEXT_LIMIT) -> JsonFile | None:
        if name not in self.json_files and (text := self.text(name, limit)) is not None:
            self.json_files[name] = JsonFile(name, text)
        return self.json_files.get(name)

    def glob(self, pattern: str) -> list[str]:
        names = (path.relative_to(self.root).as_posix() for path in self.root.glob(pattern))
        return sorted(name for name in names if self.has(name))

    def entries(self, folder: str) -> list[os.DirEntry[str]]:
        """What a folder holds, without hidden files."""
        with suppress(OSError):
            return [each for each in os.scandir(self.root / folder) if each.name[0] != "."]
        return []

    @cached_property
    def settings(self) -> list[JsonFile]:
        return [file for name in (SHARED_SETTINGS, LOCAL_SETTINGS) if (file := self.json(name))]

    def lacks(self, name: str) -> bool:
        return bool(self.lacking([name]))

    def lacking(self, names: Iterable[str]) -> set[str]:
        """Those that are missing, and are not personal, built or outside a sparse checkout."""
        shared = (name for name in set(names) if not name.startswith(PERSONAL_MEMORY))
        missing = {name for name in shared if not os.path.exists(os.path.join(self.root, name))}
        return missing.difference(self.ignored(missing), self._not_checked_out if missing else ())

    @cached_property
    def _not_checked_out(self) -> set[str]:
        """The files that a sparse checkout leaves out, and their folders."""
        listed = (git.ask(self.root, "ls-files", "-tz") or "").split("\0")
        paths = [PurePosixPath(line[2:]) for line in listed if line.startswith("S ")]
        return {f"{at}{end}" for path in paths for at in (path, *path.parents) for end in ("", "/")}

    def ignored(self, names: Iterable[str]) -> dict[str, str]:
        """Those that git ignores, each with the line that says so."""
        # One path that git refuses would cost the answers for all.
        asked = [n for n in names if "\0" not in n and not posixpath.normpath(n).startswith("..")]
        found = {}
        for start in range(0, len(asked), _PATHS_A_CALL):
            batch = asked[start : start + _PATHS_A_CALL]
            paths = (f"./{name}" for name in batch)
            answers = git.ask(self.root, "check-ignore", "-v", "-n", "--", *paths) or ""
            for name, answer in zip(batch, answers.split("\n"), strict=False):
                if rule := re.match(r"(.+?):(\d+):([^!\t][^\t]*)", answer):
                    found[name] = f"`{rule[3]}` on line {rule[2]} of {rule[1]}"
        return found

    def absence(self, name: str) -> str:
        """That `name` is missing, as a finding's cause."""
        other = self.in_other_case(name)
        return f"`{name}` does not exist" + (f", but `{other}` does." if other else ".")

    def in_other_case(self, name: str) -> str | None:
        """The file that `name` would open on macOS or Windows, but not on Linux."""
        folder, base = posixpath.split(name)
        if folder not in self._names:
            self._names[folder] = {}
            with suppress(OSError, ValueError):
                for sibling in sorted(os.listdir(self.root / folder)):
                    self._names[folder].setdefault(sibling.lower(), []).append(sibling)
        alike = self._names[folder].get(base.lower(), [])
        return posixpath.join(folder, alike[0]) if alike and base not in alike else None

    def tracked(self, *names: str) -> list[str]:
        return git.tracked(self.root, names)


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
