"""What may bring a record up, and how far it is trusted when it comes."""

from __future__ import annotations

from memhooks.records.document_file import DocumentFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record

# In a command's or a tool's name, these say nothing of what it is about.
GENERAL_WORDS = ("run", "exec", "create", "add", "get", "list", "update", "view", "check", "mcp")
# A lesson that was said this often comes always, as far as there is room.
TIMES_THAT_MAKE_A_HABIT = 3


def is_trusted(record: Record) -> bool:
    """Whether a person here stands behind it: they wrote or kept it, or it is from their words."""
    return not record.source and (not record.unreviewed or is_learned(record))


def is_tentative(record: Record) -> bool:
    return record.unreviewed and bool(record.lesson.get("tentative"))


def is_learned(memory: Memory) -> bool:
    """Whether it is a lesson from a person's own words."""
    return not isinstance(memory, DocumentFile) and memory.lesson.get("source") == "words"


def is_guidance(memory: Memory) -> bool:
    """Whether the model is to respect it. All else is given as data."""
    if isinstance(memory, DocumentFile) or not is_trusted(memory):
        return False
    is_rule = memory.category in ("preference", "constraint") or memory.always or bool(memory.check)
    return is_rule or is_learned(memory)


def triggers_of(record: Record) -> Iterator[tuple[str, str, str]]:
    """The key, kind and target of each trigger besides its files and commands, for the index."""
    from memhooks.hosts.host import tool_key
    from memhooks.search.terms import terms_of

    for name in record.tools:
        is_whole_server = name.endswith("*") or (name.startswith("mcp__") and name.count("__") == 1)
        yield tool_key(name) + ("*" if is_whole_server else ""), "tool", ""
    if not is_trusted(record):
        return
    served = (name.split("__")[-1].replace("_", " ") for name in record.tools if "__" in name)
    for name in [*record.commands, *(f"mcp {name}" for name in served)]:
        words = name.partition(" -")[0].split()
        subject = [word for word in words[1:] or words if word not in GENERAL_WORDS]
        yield from ((term, "cue", "") for term in terms_of(" ".join(subject)).split()[-1:])
    if record.always or (is_learned(record) and record.times_said >= TIMES_THAT_MAKE_A_HABIT):
        yield "", "always", ""
    if record.private and is_guidance(record):
        yield "", "own", " ".join([*replaced_by(record), terms_of(record.statement())])
    if record.check:
        yield from _check_triggers(record)


def replaced_by(record: Record) -> list[str]:
    """The ids of the records that a personal one stands in for."""
    proposed = record.lesson.get("replaces")
    return [*map(str, proposed if isinstance(proposed, list) else ()), record.supersedes]


def _check_triggers(record: Record) -> Iterator[tuple[str, str, str]]:
    """Each target has the words that a text needs, so that most calls try no pattern at all."""
    from memhooks.records.checks import usable_check
    from memhooks.records.regex import needed_words

    is_on = not (record.lesson.get("check_off") or is_tentative(record))
    if is_on and (check := usable_check(record)):
        for key, pattern in ((check["on"], check["match"]), ("ran", check.get("unless_ran"))):
            if pattern:
                yield key, "check", "\n".join(map(" ".join, needed_words(pattern)))


def has_needed_words(target: str, folded_text: str) -> bool:
    """Whether a check whose trigger has this target can match a case-folded text."""
    groups = target.splitlines()
    return all(any(word in folded_text for word in group.split()) for group in groups)
