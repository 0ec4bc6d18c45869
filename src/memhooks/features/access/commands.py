"""`mem draft`, `mem not-secret` and `mem serve`."""

from __future__ import annotations

import os

from memhooks.cli import Call, Commands, command_modules
from memhooks.core.drafts import outline
from memhooks.core.errors import MemError
from memhooks.features.access import not_secret
from memhooks.mcp import commands as mcp


def register(commands: Commands) -> None:
    commands.add("draft", draft, "Print a new draft's path, and its format.", "kind")
    not_secret.register(commands)
    mcp.register(commands)


def draft(call: Call) -> None:
    schemas = {}
    for module in command_modules(call.project.features):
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
