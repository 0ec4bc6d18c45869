"""Adding our server to the agents' TOML files, or taking it out, as part of a plan."""

from typing import Any

from memhooks.core.errors import MemError
from memhooks.core.files import read_text
from memsetup.agents import toml_server
from memsetup.agents.wiring import entries_in
from memsetup.catalog import Catalog
from memsetup.install.plan import Plan


def plan_servers(plan: Plan, catalog: Catalog, setup: Any) -> None:
    """`setup` is the new setup.json; None in a removal. The template makes a missing file."""
    wanted = {path: block for files in entries_in(setup).values() for path, block in files.items()}
    for path in sorted(catalog.agent_configs - set(catalog.merged_files)):
        file, text = plan.root / path, ""
        if not file.is_file():
            continue
        try:
            text = read_text(str(file))
            changed = toml_server.with_server(text, wanted.get(path, ""))
        except (ValueError, MemError, OSError) as error:
            if path in wanted or toml_server.NAME in text:
                plan.notes.append(f"{path} stays as it is: {error}. `memsetup check` says more.")
            continue
        if changed == text:
            continue
        if path not in wanted and set(toml_server.our_server(text) or ()) - {"command", "args"}:
            plan.save_copy(path)  # The user's settings for the server go with it.
        if changed or file.is_symlink():
            plan.write(path, changed.encode(), exactly=True)
        else:
            plan.removed.append(path)
