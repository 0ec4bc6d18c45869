"""Rules"""

import os
import posixpath
import re
from collections.abc import Iterator

from memhooks.api import ENTRY_FILES, RULES_FILE, RulesFile, budget, resolve_import
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import (
    has_feature,
    project_of,
    rules_files,
    rules_of,
)
from memsetup.checks.registry import Problem, check
from memsetup.install.first_rules import AGENTS_MD, hidden_by_claude_md
from memsetup.install.place import Place

# `@alice` and `@types/node` are imports to the client too, but their writers meant none.
_MEANT_AS_IMPORT = re.compile(r"\.\.?/.+|[\w.].*\.(md|mdc|txt|rst|json|ya?ml|toml)", re.IGNORECASE)
# The rest of a hook's reply holds the heading, and the names of what was left out.
_CORE_BUDGET = budget.LIMIT - budget.SMALLEST_USEFUL_PART


@check("import-dead", "warning")
def import_dead(repo: Repo) -> Iterator[Problem]:
    """Correct the path, which is relative to the importing file's folder. If it is not meant as an
    import, put it in backticks."""
    for file, line, name in _imports(repo):
        if not name.endswith(".local.md") and repo.lacks(name):
            yield Problem(file, line, repo.absence(name))


@check("agents-md-hidden", "warning")
def agents_md_hidden(repo: Repo) -> Iterator[Problem]:
    """Move the text of the hiding file to one in .claude/rules/, which hides nothing. Or put a
    CLAUDE.md with the line `@AGENTS.md` beside each AGENTS.md."""
    if not (hiders := _claude_files(repo, "")):
        return
    top = Place(repo.root).top
    names = [name for name in hidden_by_claude_md(repo.root) if name.endswith(AGENTS_MD)]
    imported = {name for _, _, name in _imports(repo)}
    for name in sorted(set(names) - imported - set(repo.ignored(names))):
        folder = posixpath.dirname(name).removesuffix(".claude")
        beside = _claude_files(repo, folder)
        is_in_repo = (repo.root / folder).resolve().is_relative_to(top)
        if is_in_repo and not _is_passed_on(repo, name, beside):
            cause = f"While this file exists, Claude Code does not load {name}."
            yield Problem((beside or hiders)[0], 1, cause)


@check("core-tag-unpaired", "error")
def core_tag_unpaired(repo: Repo) -> Iterator[Problem]:
    """Open each block with `<!-- CORE -->` and close it with `<!-- /CORE -->`."""
    for file in rules_files(repo):
        for line, cause in file.problems:
            yield Problem(file.path, line, f"{cause}.")


@check("core-empty", "warning")
def core_empty(repo: Repo) -> Iterator[Problem]:
    """Put the few rules that must always hold between `<!-- CORE -->` and `<!-- /CORE -->`, in
    CLAUDE.md or under .claude/rules/."""
    if has_feature(repo, "guardian") and not rules_of(repo).core():
        yield Problem("CLAUDE.md", 1, "No file has CORE text, so the guardian repeats nothing.")


@check("core-too-long", "error")
def core_too_long(repo: Repo) -> Iterator[Problem]:
    """Keep only the most important rules between the CORE tags, which are repeated with every
    prompt. Text outside them still loads at the start of each session."""
    rules = rules_of(repo)
    size = budget.size(rules.core())
    if has_feature(repo, "guardian") and size > _CORE_BUDGET:
        largest = max(rules.files, key=lambda file: sum(map(len, file.blocks)))
        cause = f"CORE has {size:,} characters in all, and a prompt has room for {_CORE_BUDGET:,}."
        yield Problem(largest.path, 1, cause)


@check("signal-untagged", "error")
def signal_untagged(repo: Repo) -> Iterator[Problem]:
    """The signal is the mark with which the model ends each reply. Put the rule that asks for it
    between `<!-- CORE -->` and `<!-- /CORE -->`, or turn it off with `memsetup update -d
    signal=`."""
    signal = project_of(repo).setup.get("signal")
    if has_feature(repo, "guardian") and signal and signal not in rules_of(repo).core():
        cause = f"The guardian expects `{signal}` in each reply, but no CORE text asks for it."
        yield Problem(RULES_FILE, 1, cause)


def _claude_files(repo: Repo, folder: str) -> list[str]:
    names = (posixpath.join(folder, name) for name in ENTRY_FILES)
    return [name for name in names if (repo.text(name) or "").strip()]


def _is_passed_on(repo: Repo, name: str, beside: list[str]) -> bool:
    """Whether the CLAUDE.md beside an AGENTS.md has all that it says. A link reads as a copy."""
    instructions = (repo.text(name) or "").strip()
    texts = [repo.text(other) or "" for other in beside]
    only_points_back = len(instructions.splitlines()) <= 5 and "CLAUDE.md" in instructions
    imports = (
        os.path.normpath(resolve_import(str(repo.root / other), target))
        for other, text in zip(beside, texts, strict=True)
        for _, target in RulesFile(other, text.split("\n")).imports
    )
    return (
        not instructions
        or only_points_back
        or any(instructions in text for text in texts)
        or os.path.normpath(repo.root / name) in imports
    )


def _imports(repo: Repo) -> Iterator[tuple[str, int, str]]:
    """The importing file, the line and the imported file, for each import inside the repo."""
    for file in rules_files(repo):
        for line, target in file.imports:
            if _MEANT_AS_IMPORT.fullmatch(target.rstrip(".,;:)")):
                path = os.path.normpath(resolve_import(str(repo.root / file.path), target))
                if not os.path.isabs(name := project_of(repo).shown(path)):
                    yield file.path, line, name
