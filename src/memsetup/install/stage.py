"""Running Copier on a copy of the few files that matter.

The real folder may be dirty, outside git, or ignore `.claude/`; its copy is a clean repository.
So Copier cannot delete or half-write anything of the user's, and a dry run is the real run.
"""

import json
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import copier
import jinja2
import yaml
from copier.errors import CopierAnswersInterrupt, CopierError
from plumbum import ProcessExecutionError, local

from memhooks.api import INHERITED_VARIABLES, MemError, json_edit
from memsetup.catalog import RUNTIME, Catalog
from memsetup.errors import SetupError
from memsetup.git import NO_HOME, SCRATCH, commit_everything, git
from memsetup.install.ci_job import located
from memsetup.install.first_rules import hidden_by_claude_md
from memsetup.install.installation import Installation, is_as_written, recorded_hashes
from memsetup.install.place import Place
from memsetup.install.shared_files import read_settings
from memsetup.install.source import Source
from memsetup.limits import read_bytes


def _unique(pairs: list[tuple[str, Any]]) -> None:
    """Writing the file again would drop the first of two values."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f'the key "{key}" appears twice in one object')


class Stage:
    def __init__(self, root: Path, source: Source, installed: Installation | None) -> None:
        self.root = root
        self.source = source
        self.installed = installed
        self.catalog = Catalog(source.clone)
        self._place = Place(root)
        self.package = self._place.package
        self._old_package = installed.package if installed else self.package
        self.folder = source.clone.parent / "stage" / (root.name or "project")
        self.folder.mkdir(parents=True)
        self.facts: dict[str, Any] = {"json": {}, "unreadable": {}, "commented": [], "record": {}}
        self.before: dict[str, bytes] = {}
        self.facts["has_other_instructions"] = bool(hidden_by_claude_md(root))
        # The template asks only whether these exist.
        for path in [*self.catalog.user_files, ".claude/CLAUDE.md"]:
            if os.path.lexists(root / path):
                self.put(path, b"")
        for path in self.catalog.merged_files:
            self._parse(path)
        self._copy_files(installed)

    def old_path(self, path: str) -> str:
        """Where a file of the stage lies in the real folder."""
        return located(self._place, self.catalog, path, self._old_package)

    def new_path(self, path: str) -> str:
        return located(self._place, self.catalog, path, self.package)

    def put(self, path: str, content: bytes) -> None:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(content)
        self.before[path] = content

    def copy(self, answers_file: str, data: dict[str, Any], ask: bool) -> None:
        with self._copier():
            copier.run_copy(
                self.source.url,
                self.folder,
                data=self._with_facts(data),
                answers_file=answers_file,
                vcs_ref="HEAD",
                defaults=not ask,
                overwrite=True,
                quiet=True,
            )

    def add_missing(self, installed: Installation) -> None:
        """Render the files that the project lacks, at the version that it records."""
        with self._copier():
            copier.run_copy(
                self.source.url,
                self.folder,
                data=self._with_facts({}),
                answers_file=installed.answers_file,
                vcs_ref=installed.commit,
                skip_if_exists=["*"],
                defaults=True,
                quiet=True,
            )

    def update(self, answers_file: str, data: dict[str, Any]) -> None:
        commit_everything(self.folder)
        with self._copier():
            copier.run_update(
                self.folder,
                data=self._with_facts(data),
                answers_file=answers_file,
                vcs_ref="HEAD",
                defaults=True,
                overwrite=True,
                quiet=True,
            )

    def files(self) -> dict[str, bytes]:
        paths = (path.relative_to(self.folder) for path in self.folder.rglob("*") if path.is_file())
        return {
            path.as_posix(): (self.folder / path).read_bytes()
            for path in sorted(paths)
            if path.parts[0] != ".git"
        }

    def conflicts(self) -> dict[str, bytes]:
        """Each file that did not merge, with the template's new version of it."""
        unmerged = git(self.folder, "diff", "-z", "--name-only", "--diff-filter=U", scratch=True)
        return {
            path: os.fsencode(git(self.folder, "show", f":3:{path}", scratch=True))
            for path in unmerged.split("\0")[:-1]
        }

    def _with_facts(self, data: dict[str, Any]) -> dict[str, Any]:
        if self.package:
            self.facts["record"]["package_path"] = self.package
        return {**data, "generator": self.facts, "package_path": self.package}

    def _parse(self, path: str) -> None:
        """Copier would read the file as YAML, which mangles some JSON and accepts some junk."""
        self.facts["json"][path] = {}
        if os.path.exists(self.root / path):
            self.put(path, b"")
            try:
                file = self.root / path
                self.facts["json"][path] = read_settings(file, path in self.catalog.commented_files)
                text = file.read_text("utf-8-sig")
                bare = json_edit.without_comments(text)
                json.loads(bare.strip() or "{}", object_pairs_hook=_unique)
                self.facts["commented"] += [path] if bare != text or "\t" in text else []
            except (MemError, OSError) as error:
                self.facts["unreadable"][path] = str(error)
            except ValueError as error:
                self.facts["unreadable"][path] = f"{self.root / path}: {error}"

    def _copy_files(self, installed: Installation | None) -> None:
        hashes = recorded_hashes(self.root)
        managed = installed.managed_files if installed else []
        offered = [*self.catalog.paths(), *self.catalog.agent_paths()]
        for path in {*offered, *hashes, *managed} - self.before.keys():
            file = self.root / self.old_path(path)
            if not file.is_file():
                continue
            # With the answers file lost, what we wrote would pass for the user's own.
            is_optional = not path.startswith(RUNTIME)
            if not installed and is_optional and is_as_written(file, hashes.get(path)):
                continue
            self.put(path, read_bytes(file).replace(b"\r\n", b"\n"))
            (self.folder / path).chmod(0o755 if os.access(file, os.X_OK) else 0o644)
        if installed:
            answers = {**installed.answers, "_src_path": self.source.url}
            self.put(installed.answers_file, yaml.safe_dump(answers).encode())

    @contextmanager
    def _copier(self) -> Iterator[None]:
        """Copier gets the real URL, so that it records it, and git is sent to our clone instead."""
        config = {
            f"url.{self.source.clone.as_uri()}.insteadOf": self.source.url.removeprefix("git+"),
            "core.excludesFile": os.devnull,
        }
        # Git reads GIT_CONFIG_COUNT only from 2.31 on, and this older variable in every version.
        quoted = (f"{key}={value}".replace("'", "'\\''") for key, value in config.items())
        variables = {**SCRATCH, "GIT_CONFIG_PARAMETERS": " ".join(f"'{pair}'" for pair in quoted)}
        variables["COPIER_CACHE_DIR"] = str(self.source.clone.parent / "cache")
        original = dict(os.environ)
        try:
            with local.env(**variables, **NO_HOME), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                os.environ.update(variables)
                for name in set(INHERITED_VARIABLES) & original.keys():
                    del os.environ[name], local.env[name]
                yield
        except CopierAnswersInterrupt:
            raise KeyboardInterrupt from None
        except (CopierError, ValueError, jinja2.TemplateError, ProcessExecutionError) as error:
            message = re.sub(r"^Validation error for question '\w+':", "", str(error)).strip()
            raise SetupError(re.sub(r"\n\s*", "\n", message)) from None
        finally:
            os.environ.clear()
            os.environ.update(original)
