"""`mem core`."""

from __future__ import annotations

from memhooks.core.commands import Call, Commands
from memhooks.core.errors import MemError
from memhooks.rules.project_rules import Rules


def register(commands: Commands) -> None:
    commands.add("core", core, "Print the CORE rules that reach the model.")


def core(call: Call) -> None:
    rules = Rules(call.project)
    text = rules.core()
    call.show({"core": text, "problems": rules.problems}, text or "No file has a CORE block.")
    if rules.problems:
        raise MemError("\n".join(rules.problems))
