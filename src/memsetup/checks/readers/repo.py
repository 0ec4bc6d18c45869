"""The folder under check: each file is read and parsed once."""

import os
import posixpath
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from memsetup.checks.readers.json_file import JsonFile
from memsetup.errors import SetupError
from memsetup.git import git

SHARED_SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
PERSONAL_MEMORY = "_memory/local/"


class Repo:
    """Files go by their POSIX path from `root`. One that is absent or unreadable reads as None."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.unreadable: dict[str, tuple[int, str]] = {}
        self.texts: dict[str, str] = {}
        self.json_files: dict[str, JsonFile] = {}

    def has(self, name: str) -> bool:
        return os.path.isfile(self.root / name)

    def text(self, name: str) -> str | None:
        if name not in self.texts and self.has(name):
            try:
                self.texts[name] = (self.root / name).read_text(encoding="utf-8-sig")
            except UnicodeDecodeError as error:
                line = error.object.count(b"\n", 0, error.start) + 1
                self.unreadable[name] = line, "The file is not UTF-8."
            except OSError as error:
                self.unreadable[name] = 1, f"The file cannot be read: {error.strerror}."
        elif os.path.islink(self.root / name) and not os.path.exists(self.root / name):
            self.unreadable[name] = 1, "The file is a link that leads nowhere."
        return self.texts.get(name)

    def first_line(self, name: str) -> bytes:
        """As it is on disk, for scripts, where a CR matters and the rest may be binary."""
        with suppress(OSError):
            if self.has(name):
                with open(self.root / name, "rb") as file:
                    return file.readline(1000)
        return b""

    def json(self, name: str) -> JsonFile | None:
        if name not in self.json_files and (text := self.text(name)) is not None:
            self.json_files[name] = JsonFile(name, text)
        return self.json_files.get(name)

    def glob(self, pattern: str) -> list[str]:
        names = (path.relative_to(self.root).as_posix() for path in self.root.glob(pattern))
        return sorted(name for name in names if self.has(name))

    @cached_property
    def settings(self) -> list[JsonFile]:
        return [file for name in (SHARED_SETTINGS, LOCAL_SETTINGS) if (file := self.json(name))]

    def lacks(self, name: str) -> bool:
        """Whether `name` is missing, and is no personal or built file, which clones never have."""
        if os.path.exists(self.root / name) or name.startswith(PERSONAL_MEMORY):
            return False
        return not self._git("check-ignore", "--", name)

    def absence(self, name: str) -> str:
        """That `name` is missing, as a finding's cause."""
        other = self.in_other_case(name)
        return f"`{name}` does not exist" + (f", but `{other}` does." if other else ".")

    def in_other_case(self, name: str) -> str | None:
        """The file that `name` would open on macOS or Windows, but not on Linux."""
        folder, base = posixpath.split(name)
        with suppress(OSError, ValueError):
            siblings = os.listdir(self.root / folder)
            for sibling in sorted(siblings) if base not in siblings else ():
                if sibling.lower() == base.lower():
                    return posixpath.join(folder, sibling)
        return None

    def tracked(self, *names: str) -> list[str]:
        return self._git("ls-files", "-z", "--", *names).split("\0")[:-1]

    def _git(self, *args: str) -> str:
        # Without git, or for a name that no file can have, there is no answer.
        with suppress(SetupError, OSError, ValueError):
            return git(self.root, *args)
        return ""


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
