"""The records about a command or a tool, and those whose check a call may fail."""

from __future__ import annotations

from memhooks.recall.by_prompt import all_but, enabled
from memhooks.records.triggers import has_needed_words
from memhooks.text import shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from memhooks.core.event import Tool
    from memhooks.records.record import Record
    from memhooks.records.store import Store
    from memhooks.search.results import Hit

MOST_COMMANDS = 50
# A longer prompt is a plan or a paste, whose words ask for nothing yet.
LONGEST_REQUEST = 600
NEXT_CUES = {"git commit": "push", "git push": "pr"}
# Programs that run the one that follows them.
WRAPPER_WORDS = """
bun bundle bunx elif hatch nice nohup npm npx pdm pipenv pnpm poetry py python run timeout until uv
uvx while xargs yarn
"""
WRAPPERS = frozenset([*WRAPPER_WORDS.split(), *shell.PREFIXES, *shell.SHELLS])


def triggered(
    store: Store, kind: str, keys: Collection[str], accepts: Callable[[str], bool] = lambda _: True
) -> list[Hit]:
    index = store.index(documents=False)  # Tool calls are many, and each prompt follows them.
    return index.triggered(kind, keys, accepts, all_but(enabled(store.settings)))


def records_of(store: Store, hits: list[Hit]) -> list[Record]:
    """Those that have not expired, the most repeated first."""
    records = store.read_hits(list(dict.fromkeys(hit.path for hit in hits))) if hits else []
    current = (record for record in records if not record.is_expired(store.settings))
    return sorted(current, key=lambda record: (-record.times_said, record.unreviewed, record.id))


def about_call(store: Store, tool: Tool) -> list[Record]:
    servers = [f"{key[:at]}*" for key in tool.keys for at in range(len(key)) if key[at] == "_"]
    hits = triggered(store, "tool", [*tool.keys, *servers])
    if tool.kind == "shell":
        runs = programs_run(tool.command)
        hits += triggered(store, "command", runs, lambda named: is_run(named, runs))
    return records_of(store, hits)


def asked_for(store: Store, prompt: str) -> list[Record]:
    """Those about a command that a prompt asks for, as "commit this" does for `git commit`."""
    from memhooks.search.terms import terms_of

    request = prompt.lower().replace("pull request", "pr") if len(prompt) < LONGEST_REQUEST else ""
    return records_of(store, triggered(store, "cue", set(terms_of(request).split())))


def coming_next(store: Store, line: str) -> list[Record]:
    """Those about the command that usually follows this one, which then needs no holding back."""
    runs = programs_run(line)
    cues = [cue for command, cue in NEXT_CUES.items() if is_run(command, runs)]
    return records_of(store, triggered(store, "cue", cues)) if cues else []


def with_check(store: Store, on: str, text: str) -> list[Record]:
    """Those whose check may match a text. `on` is the check's, or "ran" for its `unless_ran`."""
    folded = text.casefold()
    hits = triggered(store, "check", [on], lambda target: has_needed_words(target, folded))
    return records_of(store, hits)


def programs_run(line: str) -> dict[str, list[list[str]]]:
    """The arguments of each run of each program. `uv run pytest` runs both `uv` and `pytest`."""
    runs: dict[str, list[list[str]]] = {}
    for _, words in zip(range(MOST_COMMANDS), shell.simple_commands(line)):
        for at, word in enumerate(words[:MOST_COMMANDS]):
            runs.setdefault(shell.program(word), []).append(words[at + 1 :])
            is_wrapper = shell.program(word).rstrip("0123456789.") in WRAPPERS
            is_value = at and words[at - 1][0] == "-" and words[at - 1] not in ("-m", "--")
            if not (is_wrapper or is_value or "=" in word or word[0] in "-0123456789"):
                break
    return runs


def is_run(command: str, runs: dict[str, list[list[str]]]) -> bool:
    program, *wanted = command.casefold().split()
    return any(_holds(arguments, wanted) for arguments in runs.get(shell.program(program), ()))


def _holds(arguments: list[str], wanted: list[str]) -> bool:
    """`git -C app commit -m x` holds `commit`, and `git log --grep commit` does not."""
    given = [argument.casefold() for argument in arguments]
    names = {argument.partition("=")[0] for argument in given}
    at = 0
    for word in (word.strip("'\"") for word in wanted):
        if word.startswith("-"):
            if word not in given and word not in names:
                return False
            continue
        # Options, their values and variables may stand between the words.
        while at < len(given) and given[at] != word:
            if not (given[at][0] == "-" or "=" in given[at] or (at and given[at - 1][0] == "-")):
                return False
            at += 1
        if at == len(given):
            return False
        at += 1
    return True
