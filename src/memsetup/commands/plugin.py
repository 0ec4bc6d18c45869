"""`memsetup plugin`."""

import shlex
from pathlib import Path
from typing import Any

from memsetup.plugin.planning import plan_plugin


def run(out: Path, given: dict[str, Any], template: str | None) -> int:
    plan = plan_plugin(out, given, template)
    plan.apply()
    if plan.writes or plan.removed:
        print(f"{out}: {len(plan.writes)} files written, {len(plan.removed)} removed.")
    else:
        print("Nothing to change.")
    for note in plan.notes:
        print(f"Note: {note}")
    print(f"Next: try it with `claude --plugin-dir {shlex.quote(str(out))}`.")
    return 0
