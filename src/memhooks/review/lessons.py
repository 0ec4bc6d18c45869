"""A lesson in words, for the person who decides about it."""

from __future__ import annotations

from memhooks.text.wording import counted, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record

QUOTES_SHOWN, QUOTE_LIMIT = 2, 300
SOURCES = {"failure": "a failure and its fix", "note": "an auto memory note"}


def suits_the_team(record: Record) -> bool:
    return record.is_lesson and not (record.lesson.get("habit") or record.lesson.get("tentative"))


def quotes(record: Record) -> list[str]:
    evidence = record.evidence[-QUOTES_SHOWN:] if record.is_lesson else []
    return [one_line(str(each.get("quote")), QUOTE_LIMIT) for each in evidence]


def origin(record: Record, replaced: list[Memory]) -> str:
    """Where an unreviewed record comes from, and what it proposes to replace."""
    if not record.is_lesson:
        said = ["It was saved automatically."]
    elif source := SOURCES.get(str(record.lesson.get("source"))):
        said = [f"It comes from {source}, so it is only data until it is kept."]
    else:
        implied = ", and was only implied" if record.lesson.get("tentative") else ""
        said = [f"It came up {counted(record.times_said, 'time')}{implied}."]
    said += (f"{'Keeping' if old.private else 'Sharing'} it retires {old.id}." for old in replaced)
    return " ".join(said)


def occasions(record: Record) -> str:
    """When the record is recalled, and what its check refuses."""
    triggers = {"in": record.related_files, "before": record.commands + record.tools}
    times = ["before any change"] if record.always else []
    times += (f"{word} {', '.join(names)}" for word, names in triggers.items() if names)
    text = f"It comes up {'; '.join([*times, 'when a prompt is about it'])}."
    if not (check := record.check):
        return text
    what = "a command" if check.get("on") == "command" else "added text"
    excuses = {"unless": "it matches", "unless_ran": "this has run:"}
    text += f" Its check refuses {what} that matches `{check.get('match')}`"
    text += "".join(
        f", unless {as_} `{check[key]}`" for key, as_ in excuses.items() if check.get(key)
    )
    return f"{text}, but it is off." if record.lesson.get("check_off") else f"{text}."
