"""A set-up as it stands in a repository: its answers, and the files that are ours."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memhooks.api import MemError, files
from memsetup.catalog import RUNTIME, read_yaml
from memsetup.errors import SetupError
from memsetup.limits import read_bytes

USUAL_ANSWERS = ".copier-answers.yml"
SECOND_ANSWERS = ".copier-answers.memsetup.yml"
MANIFEST = f"{RUNTIME}/manifest.json"
OUTDATED = "was set up by an older memsetup. Run `memsetup update`."


@dataclass(frozen=True)
class Installation:
    root: Path
    answers_file: str
    answers: dict[str, Any]

    @property
    def source(self) -> str:
        return self._recorded("_src_path")

    @property
    def commit(self) -> str:
        return self._recorded("_commit")

    @property
    def package(self) -> str:
        """The project's path in a monorepo, as it was when the CI job was placed."""
        return str(self.answers.get("package_path") or "")

    @property
    def managed_files(self) -> list[str]:
        return inside_paths(self.answers.get("managed_files") or [])

    def _recorded(self, key: str) -> str:
        if not self.answers.get(key):
            raise SetupError(
                f"{self.root / self.answers_file} records no {key}: its template was not in git. "
                "Run `memsetup remove`, then `memsetup init`; your files and memories stay."
            )
        return str(self.answers[key])


def find_installation(root: Path) -> Installation | None:
    for path in [root / USUAL_ANSWERS, *sorted(root.glob(".copier-answers.*.y*ml"))]:
        if path.is_file() and b"memsetup" in read_bytes(path):
            answers = read_yaml(path)
            if isinstance(answers, dict) and "memsetup" in answers:
                return Installation(root, path.name, answers)
    return None


def require_installation(root: Path) -> Installation:
    installed = find_installation(root)
    if not installed:
        raise SetupError(
            f"{root} is not set up: it has no answers file of ours. Run `memsetup init`."
        )
    return installed


def inside_paths(paths: list[Any]) -> list[str]:
    """The paths that stay below the root. A branch can put anything in a tracked list."""
    return [
        path
        for path in paths
        if isinstance(path, str)
        and not Path(path).is_absolute()
        and not {"..", ".git"} & set(Path(path).parts)
    ]


def recorded_hashes(root: Path) -> dict[str, str | None]:
    """Our files, each with its hash as it was written. None for a fork's own file."""
    try:
        hashes = dict(files.read_object(str(root / MANIFEST))["files"])
    except (OSError, MemError, KeyError, TypeError, ValueError):
        return {}
    return {path: hashes[path] for path in inside_paths(list(hashes))}


def is_as_written(path: Path, recorded: str | None) -> bool:
    """Line ends do not count: git may convert them on checkout."""
    if path.stat().st_size > files.TEXT_LIMIT:
        return False
    return hashlib.sha256(read_bytes(path).replace(b"\r\n", b"\n")).hexdigest() == recorded


def edited_files(root: Path) -> list[str]:
    return [
        name
        for name, recorded in recorded_hashes(root).items()
        if recorded and (root / name).is_file() and not is_as_written(root / name, recorded)
    ]
