"""`mem draft`, `mem not-secret` and `mem serve`."""

from __future__ import annotations

import os
import sys

from memhooks.core import files
from memhooks.core.commands import Call, Commands
from memhooks.core.drafts import outline
from memhooks.core.errors import MemError
from memhooks.core.migration import move_personal_data
from memhooks.core.project import Project, feature_modules
from memhooks.text import false_alarms, secrets

NOT_SECRETS_HEADING = (
    "# Digests of values that memsetup must not mask. `mem not-secret` writes this file."
)


def register(commands: Commands) -> None:
    commands.add("draft", draft, "Print a new draft's path, and its format.", "kind")
    summary = "Stop masking a value that is no secret. Give the value, or the line that holds it."
    parser = commands.add("not-secret", not_secret, summary, "value")
    parser.add_argument("--undo", action="store_true", help="mask the value again")
    commands.add("serve", serve, "Offer the memory to an MCP client, on standard input and output.")


def prepare(project: Project) -> None:
    move_personal_data(project)


def draft(call: Call) -> None:
    schemas = {}
    for module in feature_modules(call.project.features, "commands"):
        if hasattr(module, "draft_schemas"):
            schemas.update(module.draft_schemas())
    if call.kind not in schemas:
        raise MemError(f"KIND must be one of: {', '.join(schemas)}")
    path = call.project.local("drafts", f"{call.kind}-{os.urandom(3).hex()}.json")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    call.show(
        {"path": path, "schema": schemas[call.kind]},
        f"With the Write tool, write JSON to: {path}\n"
        f"Format (? marks an optional key): {outline(schemas[call.kind])}",
    )


def not_secret(call: Call) -> None:
    text = call.value.strip()
    if not text or secrets.MASK in text:
        raise MemError(f"give the value as it was before it became {secrets.MASK}")
    values = [text[each.start : each.end] for each in secrets.suspects(text)] or [text]
    path = os.path.join(call.project.home, false_alarms.FILE)
    digests = list(dict.fromkeys(map(false_alarms.digest, values)))
    lines = files.read_lines(path) if os.path.exists(path) else [NOT_SECRETS_HEADING]
    kept = [line for line in lines if line.strip() and line.strip().lower() not in digests]
    files.write_text(path, "\n".join([*kept, *(() if call.undo else digests), ""]))
    outcome = "is masked again" if call.undo else "is no longer masked"
    call.show(
        {"values": values, "masked": call.undo, "file": false_alarms.FILE},
        "".join(f"{value} {outcome}.\n" for value in values)
        + f"Commit {false_alarms.FILE}, so that this holds for the whole team.",
    )


def serve(call: Call) -> None:
    from contextlib import redirect_stdout

    from memhooks.mcp.server import Server

    replies = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # A stray line among the replies would end the connection.
        Server(call.project).run(sys.stdin.buffer, replies)
