"""`mem sessions`."""

from __future__ import annotations

from memhooks.core.commands import Call, Commands
from memhooks.sessions import lookup
from memhooks.sessions.migration import move_automatic_summaries

# Before any command, so that `mem gc` cannot take an old summary first.
prepare = move_automatic_summaries


def register(commands: Commands) -> None:
    summary = "List your past sessions, or find those in which these words were said."
    parser = commands.add("sessions", sessions, summary)
    parser.add_argument("words", metavar="WORDS", nargs="*")
    for name, description in lookup.FILTERS.items():
        parser.add_argument(f"--{name}", help=description)


def sessions(call: Call) -> None:
    filters = {name: getattr(call, name) for name in lookup.FILTERS}
    rows = lookup.find(call.project, " ".join(call.words), call.session_id, **filters)
    call.show_stored(rows, lookup.listing(rows), "No session was found.")
    if rows and call.words and not call.json:
        print("`mem transcript ID` prints a whole session.")
