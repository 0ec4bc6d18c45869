"""Keeping secrets out of the memory that the model writes without `mem`.

A secret that shows in the call is refused before it is written. One that shows only in the result,
as after `cat .env >> _memory/master.md`, is masked there. What a file held before is left alone.
"""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.event import Context, Event, Notice, Permission
from memhooks.text import false_alarms, secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs

NOTE_SUFFIXES = (".md", ".json", ".jsonl")
SHELL_MARKS = str.maketrans(dict.fromkeys("\"'`;&|<>(),=", " "))
# These may be handed a secret: `mem` masks it, and the others look for it.
READERS = ("mem", "grep", "rg", "git")
MOST_WORDS = 2000
# In the session's state: for each note, the digests of the secrets that it held before the call.
HELD = "held_secrets"


def before_tool(event: Event) -> Outputs:
    tool = event.tool
    if _marks_false_alarm(event):
        yield Permission(False, f"Only a person may do this. {secrets.FALSE_ALARM_ADVICE}")
        return
    held = {path: _digests(_text_of(path)) for path in _notes(event)}
    if not held and tool.kind != "graph":
        return
    only_reads = tool.command.lstrip().partition(" ")[0] in READERS and ">" not in tool.command
    text = "" if only_reads else tool.command or tool.new_text
    if found := _new_secrets(text, [digest for each in held.values() for digest in each]):
        yield Permission(
            False,
            f"Nothing was written: this holds a secret ({_kinds(found)}). Write it again with "
            f"{secrets.MASK} in its place, or say where it is kept. {secrets.FALSE_ALARM_ADVICE}",
        )
    else:
        event.session.set(HELD, {**event.session.get(HELD, {}), **held})


def after_tool(event: Event) -> Outputs:
    for path in _notes(event):
        held = event.session.get(HELD, {}).get(path)
        text = _text_of(path)
        if held is not None and (found := _new_secrets(text, held)):
            files.write_text(path, secrets.without(text, found))
            told = f"A secret was masked in {event.project.shown(path)} ({_kinds(found)})."
            yield Context("a masked secret", f"{told} Do not write it there again.")
            yield Notice(f"{told} {secrets.FALSE_ALARM_ADVICE}")


def _marks_false_alarm(event: Event) -> bool:
    name, command = os.path.basename(false_alarms.FILE), event.tool.command
    if event.tool.changes_files:
        return any(os.path.basename(path).lower() == name for path in event.tool.real_paths())
    words = command.translate(SHELL_MARKS).split()
    is_run = any(a.endswith("hooks/mem") and b == "not-secret" for a, b in zip(words, words[1:]))
    return is_run or any(name in "".join(after.split()[:1]) for after in command.split(">")[1:])


def _notes(event: Event) -> list[str]:
    """The memory's files that a call may write. Drafts are masked when they are saved."""
    project = event.project
    folders = [os.path.realpath(path) for path in (project.memory(), project.personal_path())]
    named = event.tool.real_paths() if event.tool.changes_files else _named_in_command(event)
    return [
        path
        for path in named
        if path.lower().endswith(NOTE_SUFFIXES)
        and any(files.is_within(path.casefold(), folder.casefold()) for folder in folders)
        and not any(files.is_within(path, folder) for folder in project.draft_folders())
    ]


def _named_in_command(event: Event) -> list[str]:
    """Each word that may be a note's path, from where the command starts or goes with `cd`."""
    words = event.tool.command.replace("\0", "").translate(SHELL_MARKS).split()[:MOST_WORDS]
    start = event.cwd or event.project.root
    starts = [start, *(os.path.join(start, b) for a, b in zip(words, words[1:]) if a == "cd")]
    names = [word for word in words if word.lower().endswith(NOTE_SUFFIXES)]
    paths = [os.path.join(folder, name) for folder in starts[:5] for name in names]
    # The folder before _memory/ may be a variable, or hold a space.
    inside = (name.partition("_memory/")[2] for name in names)
    paths += [os.path.join(event.project.memory(), name) for name in inside if name]
    return list(dict.fromkeys(map(os.path.realpath, paths)))


def _text_of(path: str) -> str:
    try:
        return files.read_text(path)
    except (OSError, MemError):
        return ""


def _digests(text: str) -> list[str]:
    return [false_alarms.digest(text[each.start : each.end]) for each in secrets.find(text)]


def _new_secrets(text: str, held: list[str]) -> list[secrets.Secret]:
    found = secrets.find(text)
    return [each for each in found if false_alarms.digest(text[each.start : each.end]) not in held]


def _kinds(found: list[secrets.Secret]) -> str:
    return secrets.mask("; ".join(dict.fromkeys(secret.kind for secret in found[:5])))
