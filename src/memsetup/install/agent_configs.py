"""The other agents' config files: what they lack or have left over, and the TOML ones' changes."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from memhooks.api import MemError, json_edit, read_text
from memsetup.catalog import Catalog
from memsetup.install import toml_server
from memsetup.install.entries import at, is_wired
from memsetup.install.plan import Plan

# A file's text by its path from the root; None if it is missing.
Read = Callable[[str], str | None]


class Gap(NamedTuple):
    """`addition` is the JSON to merge into the file, or the lines to put at its end."""

    agent: str
    file: str
    cause: str
    addition: str


def entries_in(setup: Any) -> dict[str, dict[str, Any]]:
    """Each chosen agent's entries by file, from setup.json: a JSON value, or a block of TOML."""
    agents = setup.get("agents") if isinstance(setup, dict) else None
    chosen = agents.items() if isinstance(agents, dict) else []
    return {name: files for name, files in chosen if isinstance(files, dict)}


def gaps(setup: Any, read: Read) -> Iterator[Gap]:
    for agent, files in entries_in(setup).items():
        for path, entries in files.items():
            is_toml = isinstance(entries, str)
            value_of = toml_server.value_of if is_toml else json_edit.value_of
            text, cause = read(path), "lacks memsetup's entries"
            try:
                missing = _missing(value_of(entries) if is_toml else entries, value_of(text or ""))
            except (ValueError, RecursionError) as error:
                missing, cause = entries, f"cannot be read ({error})"
            if missing:
                lines = entries.splitlines() if is_toml else [json.dumps(missing)]
                addition = ", ".join(f"`{line}`" for line in lines)
                yield Gap(agent, path, "is missing" if text is None else cause, addition)


def left_over(setup: Any, read: Read, catalog: Catalog) -> Iterator[tuple[str, str]]:
    """The agents' own files that hold something of ours which no answer asks for, and what."""
    wanted = {path for files in entries_in(setup).values() for path in files}
    for path in sorted(catalog.agent_configs):
        text = read(path) or ""
        try:
            value = json_edit.value_of(text) if path in catalog.merged_files else {}
            is_ours = is_wired(value, catalog) if value else toml_server.our_server(text)
        except (ValueError, RecursionError):
            continue
        if is_ours and path not in wanted:
            yield path, "entries of memsetup's"
        for place, items in catalog.retired_entries.get(path, {}).items():
            present = at(value, place) or []
            yield from ((path, f"`{item}` in `{place}`") for item in items if item in present)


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


def _missing(wanted: Any, present: Any) -> Any:
    """The part of a value that another lacks; None if it lacks nothing."""
    if isinstance(wanted, dict):
        present = present if isinstance(present, dict) else {}
        parts = {key: _missing(value, present.get(key)) for key, value in wanted.items()}
        return {key: part for key, part in parts.items() if part is not None} or None
    if isinstance(wanted, list):
        present = present if isinstance(present, list) else []
        return [w for w in wanted if all(_missing(w, p) is not None for p in present)] or None
    return None if wanted == present else wanted
