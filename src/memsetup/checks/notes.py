"""MEMORY.md, checkpoints and summaries"""

from collections.abc import Iterator

from memhooks.core import budget
from memhooks.features.checkpoints.working_state import STATE_LINES, WARN_FROM_LINES, MemoryFile
from memhooks.text import secrets
from memsetup.checks.readers.repo import PERSONAL_MEMORY, Repo
from memsetup.checks.readers.runtime_view import has_feature, is_set_up
from memsetup.checks.registry import Problem, check

_MEMORY_FILE = f"{PERSONAL_MEMORY}MEMORY.md"
_NOTES = (
    "_memory/master.md",
    "_memory/conversations/*.md",
    _MEMORY_FILE,
    f"{PERSONAL_MEMORY}checkpoints/*.md",
)


@check("memory-too-long", "warning")
def memory_too_long(repo: Repo) -> Iterator[Problem]:
    """Delete stale notes, or move them to the project's docs. Every session pays for this file,
    and what does not fit is cut."""
    memory = _memory_file(repo)
    size = budget.size(memory.for_model())
    if memory.line_count >= WARN_FROM_LINES:
        cause = f"The file has {memory.line_count} lines, and should stay under 200."
        yield Problem(_MEMORY_FILE, WARN_FROM_LINES, cause)
    elif size > budget.LIMIT:
        cause = f"The file has {size:,} characters, and a start has room for {budget.LIMIT:,}."
        yield Problem(_MEMORY_FILE, 1, cause)


@check("working-state-too-long", "warning")
def working_state_too_long(repo: Repo) -> Iterator[Problem]:
    """Move what lasts to Stable Notes, and the details into a checkpoint with /checkpoint."""
    memory = _memory_file(repo)
    lines = sum(1 for line in memory.state if line.strip())
    if lines > STATE_LINES:
        cause = f"Working State has {lines} lines, and should have at most {STATE_LINES}."
        yield Problem(_MEMORY_FILE, len(memory.before), cause)


@check("note-secret", "error")
def note_secret(repo: Repo) -> Iterator[Problem]:
    """Delete the secret. If it was ever committed, revoke it too: git keeps the history."""
    for pattern in _NOTES if is_set_up(repo) else ():
        for name in repo.glob(pattern):
            for number, line in enumerate((repo.text(name) or "").split("\n"), 1):
                if secrets.mask(line) != line:
                    yield Problem(name, number, "This line holds what looks like a secret.")


def _memory_file(repo: Repo) -> MemoryFile:
    text = repo.text(_MEMORY_FILE) if has_feature(repo, "checkpoints") else None
    return MemoryFile(text or "")
