"""The runbook for an error that a command printed."""

from __future__ import annotations

from memhooks.recall.by_prompt import Recall
from memhooks.recall.history import RecallHistory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event, Outputs, Tool
    from memhooks.records.store import Store

RUNBOOKS_LIMIT = 2
OUTPUT_READ = 8000
LINES_SEARCHED = 6
ERROR_SIGNS = (
    *("error", "err!", "exception", "fail", "fatal", "panic", "abort", "segmentation fault"),
    *("denied", "refused", "rejected", "forbidden", "unauthorized", "not found", "no such"),
    *("cannot", "can't", "could not", "couldn't", "unable to", "timed out", "is locked", "killed"),
    *("out of memory", "no space left", "already in use", "no module named", "exceeded"),
    *("not permitted", "does not exist", "undefined reference", "invalid", "conflict", "missing"),
    *("econn", "enoent", "eacces", "eperm", "eaddr", "etimedout", "emfile", "enospc", "*** "),
)
ALL_CLEAR = (
    " 0 error",
    " 0 fail",
    "no error",
    "errors: 0",
    "failures: 0",
    "failed: 0",
    "xfail",
    "fail 0",
)
# What these print is a file's or the history's text, where "error" is only a word.
READERS = (
    *("cat ", "grep ", "rg ", "ag ", "sed ", "awk ", "head ", "tail ", "nl ", "find ", "ls "),
    *("git log", "git diff", "git show", "git grep", "git blame", "git status", "diff ", "mem "),
)
FILLERS = ("cd ", "echo ", "true ", " ")


def hidden_error(tool: Tool) -> str:
    """The error lines of a command whose status a pipe, `;` or `|| true` has replaced with 0."""
    unquoted = "".join(tool.command.strip().replace('"', "'").split("'")[::2])
    if not any(sign in unquoted for sign in "|;\n"):
        return ""
    steps = unquoted.replace("&&", ";").replace("||", ";").replace("\n", ";").split(";")
    programs = [text for step in steps if not (text := f"{step.strip()} ").startswith(FILLERS)]
    if programs and all(text.startswith(READERS) and ".log" not in text for text in programs):
        return ""
    lines = tool.output[-OUTPUT_READ:].splitlines()
    errors = [
        f"{line} {following}" if line.endswith(":") else line
        for line, following in zip(lines, [*lines[1:], ""])
        if is_error_line(line)
    ]
    return "\n".join(list(dict.fromkeys(errors))[-LINES_SEARCHED:])


def runbooks_for(event: Event, store: Store, error: str) -> Outputs:
    is_ours = event.tool.command.startswith("mem ")
    if not error or is_ours or event.tool.was_interrupted:
        return
    limit = min(RUNBOOKS_LIMIT, event.settings["retrieval.max_inject"])
    recall = Recall(store, error, limit, only="runbook")
    recall.note("failure")
    if recall.records:
        from memhooks.recall.delivery import hand_over

        history = RecallHistory(event)
        with history:
            fresh = [memory for memory in recall.records if not history.has_had(memory)]
            history.give(fresh, counts=False)
        yield from hand_over(store, fresh, "Runbooks that may match this error:")


def is_error_line(line: str) -> bool:
    text = f" {line.lower()}"
    for words in ALL_CLEAR:
        text = text.replace(words, " ")
    # A test that passed may have any word in its name.
    has_passed = "PASSED" in line or line.lstrip().startswith(("ok ", "✓", "PASS "))
    return not has_passed and any(sign in text for sign in ERROR_SIGNS)
