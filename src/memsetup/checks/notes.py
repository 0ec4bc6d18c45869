"""MEMORY.md, checkpoints and summaries"""

from collections.abc import Iterator

from memhooks.api import STATE_LINES, WARN_FROM_LINES, MemoryFile, budget, files, secrets
from memsetup.checks.readers.repo import PERSONAL_MEMORY, Repo
from memsetup.checks.readers.runtime_view import has_feature, is_set_up, personal_folders
from memsetup.checks.registry import Problem, check

_MEMORY_FILE = f"{PERSONAL_MEMORY}MEMORY.md"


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
    """Move lasting facts to the Stable Notes section of the file, and save the details with
    /checkpoint."""
    memory = _memory_file(repo)
    lines = sum(1 for line in memory.state if line.strip())
    if lines > STATE_LINES:
        cause = f"Working State has {lines} lines, and should have at most {STATE_LINES}."
        yield Problem(_MEMORY_FILE, len(memory.before), cause)


@check("note-secret", "error")
def note_secret(repo: Repo) -> Iterator[Problem]:
    """Delete the secret. If it was ever committed, revoke it too, because git keeps the history.
    If it is no secret, run `sh .claude/hooks/mem not-secret VALUE`."""
    for name in _notes(repo) if is_set_up(repo) else ():
        text, line, counted_to = repo.text(name) or "", 1, 0
        for secret in secrets.find(text):
            line, counted_to = line + text.count("\n", counted_to, secret.start), secret.start
            cause = f"This line holds what looks like a secret: {secret.kind}."
            yield Problem(name, line, secrets.mask(cause))


def _notes(repo: Repo) -> Iterator[str]:
    personal = personal_folders(repo)
    yield from ("_memory/master.md", _MEMORY_FILE)
    # The graph only grows, and its size is no fault.
    graphs = (f"{top}graph.jsonl" for top in personal)
    yield from (
        g for g in graphs if repo.has(g) and (repo.root / g).stat().st_size <= files.TEXT_LIMIT
    )
    for folder in ("_memory/conversations", *(f"{top}checkpoints" for top in personal)):
        names = sorted(entry.name for entry in repo.entries(folder))
        yield from (f"{folder}/{name}" for name in names if name.endswith(".md"))


def _memory_file(repo: Repo) -> MemoryFile:
    text = repo.text(_MEMORY_FILE) if has_feature(repo, "checkpoints") else None
    return MemoryFile(text or "")
