"""Rules"""

import os
import re
from collections.abc import Iterator

from memhooks.core import budget
from memhooks.core.project import RULES_FILE
from memhooks.rules.project_rules import ENTRY_FILES, resolve_import
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import (
    has_feature,
    project_of,
    rules_files,
    rules_of,
)
from memsetup.checks.registry import Problem, check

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
    """Add the line `@AGENTS.md` to CLAUDE.md (`@../AGENTS.md` in .claude/CLAUDE.md)."""
    hiders = [name for name in ENTRY_FILES if (repo.text(name) or "").strip()]
    if not hiders or not (instructions := (repo.text("AGENTS.md") or "").strip()):
        return
    imported = any(name == "AGENTS.md" for _, _, name in _imports(repo))
    # A link, in either direction, reads as a copy.
    copied = any(instructions in (repo.text(name) or "") for name in hiders)
    only_points_back = len(instructions.splitlines()) <= 5 and "CLAUDE.md" in instructions
    if not (imported or copied or only_points_back):
        yield Problem(hiders[0], 1, "While this file exists, Claude Code does not load AGENTS.md.")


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


def _imports(repo: Repo) -> Iterator[tuple[str, int, str]]:
    """The importing file, the line and the imported file, for each import inside the repo."""
    for file in rules_files(repo):
        for line, target in file.imports:
            if _MEANT_AS_IMPORT.fullmatch(target.rstrip(".,;:)")):
                path = os.path.normpath(resolve_import(str(repo.root / file.path), target))
                if not os.path.isabs(name := project_of(repo).shown(path)):
                    yield file.path, line, name
