"""Static checks of a repository's Claude Code set-up. They run nothing from the repository."""

from pathlib import Path

from memsetup.checks import (
    agents,
    changes,
    config,
    files,
    hooks,
    installed,
    matchers,
    mcp,
    notes,
    prompts,
    records,
    rules,
    scripts,
    settings,
    sharing,
    wiring,
)
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import project_of
from memsetup.checks.registry import Check, Finding

__all__ = ["CHECKS", "FAMILIES", "Check", "Finding", "check_repo", "findings_in"]

# `files` comes last: it judges the files that the others have read.
_MODULES = (
    settings,
    hooks,
    matchers,
    scripts,
    mcp,
    prompts,
    rules,
    config,
    wiring,
    agents,
    installed,
    sharing,
    notes,
    records,
    changes,
    files,
)

FAMILIES = {
    str(module.__doc__): [value for value in vars(module).values() if isinstance(value, Check)]
    for module in _MODULES
}
CHECKS = [check for family in FAMILIES.values() for check in family]


def check_repo(directory: Path) -> list[Finding]:
    return findings_in(Repo(directory.resolve()))


def findings_in(repo: Repo) -> list[Finding]:
    """Every finding that the repository's config does not ignore, by file and line."""
    ignored = project_of(repo).settings["check.ignore"]
    findings = [finding for check in CHECKS for finding in check.run(repo)]
    kept = (finding for finding in findings if finding.id not in ignored)
    return sorted(kept, key=lambda finding: (finding.file, finding.line))
