"""`mem review`: a list, or on a terminal one finding at a time, with one key to settle it."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import textwrap
from collections.abc import Callable

from memhooks.core.commands import Call
from memhooks.core.errors import MemError
from memhooks.records.record import Record
from memhooks.review.findings import Item, Review
from memhooks.review.kinds import KINDS
from memhooks.text.secrets import mask
from memhooks.text.wording import one_line

LISTED_OF_A_KIND = 20
SKIP_KEYS = " \r\n"
# With Ctrl-C, Ctrl-D and the end of the input.
QUIT_KEYS = ("q", "\x03", "\x04", "")
LONGEST_TEXT = 1000


def show_list(call: Call, review: Review) -> None:
    due = review.ids()
    if call.json:
        return call.show(list(review.items()) if call.all else due, "")
    lines, kind = [], ""
    for item in review.items(None if call.all else LISTED_OF_A_KIND):
        if item["kind"] != kind:
            kind = item["kind"]
            lines.append(f"{kind} ({len(due[kind])}):")
        details = [item["reason"], item["command"]]
        if kind == "unreviewed":
            details[0] += f" It ends on {item['ends_at'][:10]}." if item["ends_at"] else ""
            details[:0] = [*(f'From: "{quote}"' for quote in item["quotes"]), item["comes_up"]]
        lines += [item["line"], *item["lines"], *(f"    {detail}" for detail in details)]
    if not call.all and any(review.paths(kind)[LISTED_OF_A_KIND:] for kind in KINDS):
        lines.append(f"Those are the first {LISTED_OF_A_KIND} of each kind. --all lists the rest.")
    return call.show_stored(due, "\n".join(lines), _all_clear(review))


def _all_clear(review: Review) -> str:
    return "Nothing was found." if review.marks.caveat else "Nothing needs a review."


def walk(review: Review, run: Callable[[list[str]], None]) -> None:
    """`run` carries out a `mem` command. Lessons come first, and what is retired does not wait."""
    kinds = sorted((kind for kind in KINDS if kind != "retired"), key="unreviewed".__ne__)
    waiting = [(kind, path) for kind in kinds for path in review.paths(kind)]
    for number, (kind, path) in enumerate(waiting, 1):
        # Read each time: an earlier answer, or the editor, may have changed it.
        while memories := [m for m in review.store.read_memories([path]) if m.status == "active"]:
            [memory], item = memories, review.item(kind, memories[0])
            print(f"\n{number} of {len(waiting)}. {KINDS[kind].heading}\n")
            _describe(item, memory.gist() if isinstance(memory, Record) else "")
            label = _choice(list(item["choices"]))
            if label == "quit":
                return
            if label == "skip":
                break
            try:
                run(shlex.split(item["choices"][label])[1:])
            except MemError as error:
                print(mask(str(error)))
                continue
            if label != "edit":
                break
    print("\nThat was all." if waiting else _all_clear(review))


def _describe(item: Item, gist: str) -> None:
    """A person approves what they see, so a record is shown with its whole text."""
    whole = gist if item["title"].rstrip("….") in gist else f"{item['title']}. {gist}"
    rows = [("", whole if gist else item["line"][2:]), ("Id", item["id"] if gist else "")]
    rows += [("Other", line[2:]) for line in item["lines"]]
    rows += [("From", f'"{quote}"') for quote in item["quotes"]]
    rows += [("When", item["comes_up"]), ("Note", item["reason"])]
    width = min(shutil.get_terminal_size().columns, 100)
    for label, text in (row for row in rows if row[1]):
        first, rest = (f"  {label:7}", " " * 9) if label else ("  ", "  ")
        shown = one_line(mask(text), LONGEST_TEXT)
        print(
            textwrap.fill(
                shown, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
            )
        )


def _choice(labels: list[str]) -> str:
    """Each choice has its first letter for a key."""
    offered = [*(f"[{label[0]}]{label[1:]}" for label in labels), "[space] skip", "[q]uit"]
    print(f"\n  {'  '.join(offered)}: ", end="", flush=True)
    keys = {label[0]: label for label in labels}
    keys |= dict.fromkeys(SKIP_KEYS, "skip") | dict.fromkeys(QUIT_KEYS, "quit")
    while (key := _key()) not in keys:
        continue
    print(keys[key])
    return keys[key]


def _key() -> str:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.getwch()
    import termios
    import tty

    before = termios.tcgetattr(sys.stdin)
    try:
        tty.setraw(sys.stdin, termios.TCSANOW)
        return os.read(sys.stdin.fileno(), 1).decode("latin-1")
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
