"""A project's rules: the files that the client always loads, and their CORE text."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.project import Project
from memhooks.core.repository import git_root
from memhooks.rules.rules_file import RulesFile, without_signal
from memhooks.text import markdown

ENTRY_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
IMPORT_DEPTH = 5


class Rules:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.files: list[RulesFile] = []
        self.problems: list[str] = []
        self._seen: set[str] = set()
        entries = [os.path.join(project.root, name) for name in ENTRY_FILES]
        if not any(os.path.isfile(path) and os.path.getsize(path) for path in entries):
            entries.insert(0, os.path.join(project.root, "AGENTS.md"))  # As the client does.
        for path in entries:
            self.load(path)
        self._load_folder(os.path.join(project.root, ".claude", "rules"))
        for path in project.outside_rules:
            self.load(path)

    def core(self, signal: bool = True) -> str:
        blocks = dict.fromkeys(block for file in self.files for block in file.blocks)
        return "\n\n".join(filter(None, blocks if signal else map(without_signal, blocks)))

    def in_full(self) -> str:
        return "\n\n".join(f"From {file.path}:\n{file.text}" for file in self.files if file.text)

    def load(self, path: str, depth: int = 0, unless_scoped: bool = False) -> None:
        if not os.path.isfile(path) or not self._first_visit(path):
            return
        try:
            lines = files.read_lines(path, errors="replace")
        except (OSError, MemError) as error:
            self.problems.append(f"{error}; its rules are skipped")
            return
        if unless_scoped and _is_path_scoped(lines):
            return
        file = RulesFile(self.project.shown(os.path.normpath(path)), lines)
        self.files.append(file)
        self.problems += [f"{file.path}:{line}: {cause}" for line, cause in file.problems]
        for _, target in file.imports if depth < IMPORT_DEPTH else ():
            imported = resolve_import(path, target)
            if self._may_import(path, imported):
                position = len(self.files)
                self.load(imported, depth + 1)
                # An import between the tags means that whole file, unless it has tags of its own.
                if position < len(self.files) and not self.files[position].blocks:
                    text = self.files[position].text
                    file.blocks = [_inlined(block, target, text) for block in file.blocks]

    def _may_import(self, importer: str, imported: str) -> bool:
        """The client asks before a shared file imports from outside the repo. We cannot ask."""
        top = os.path.realpath(git_root(self.project.root) or self.project.root)
        if files.is_within(os.path.realpath(imported), top):
            return True
        return imported.lower().endswith(".md") or importer.endswith("CLAUDE.local.md")

    def _load_folder(self, folder: str) -> None:
        if os.path.isdir(folder) and self._first_visit(folder):
            for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
                if os.path.isdir(entry.path):
                    self._load_folder(entry.path)
                elif entry.name.endswith(".md"):
                    self.load(entry.path, unless_scoped=True)

    def _first_visit(self, path: str) -> bool:
        status = os.stat(path)
        identity = f"{status.st_dev}:{status.st_ino or path}"
        first = identity not in self._seen
        self._seen.add(identity)
        return first


def resolve_import(importer: str, target: str) -> str:
    path = os.path.join(os.path.dirname(importer), os.path.expanduser(target))
    return path if os.path.exists(path) else path.rstrip(".,;:)")


def _inlined(block: str, target: str, text: str) -> str:
    lines = block.split("\n")
    return "\n".join(text if line.strip("-* \t") == f"@{target}" else line for line in lines)


def _is_path_scoped(lines: list[str]) -> bool:
    keys = (line.partition(":")[0].rstrip() for line in markdown.front_matter(lines))
    return "paths" in keys
