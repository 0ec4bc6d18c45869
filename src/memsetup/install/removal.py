"""Planning the removal of a set-up. It needs neither the template nor Copier."""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

from memhooks.core.files import pretty, read_object
from memhooks.core.settings import PERSONAL_FILE
from memhooks.core.switch import LOCAL_SETTINGS, switched_on
from memsetup.catalog import Catalog
from memsetup.install.installation import (
    MANIFEST,
    edited_files,
    find_installation,
    is_as_written,
    recorded_hashes,
)
from memsetup.install.plan import Plan

IGNORE_FILE = ".claude/.gitignore"


def plan_removal(root: Path) -> Plan:
    catalog, plan = Catalog(), Plan(root)
    for path in catalog.merged_files:
        _strip_file(plan, path, catalog)
    installed, hashes = find_installation(root), recorded_hashes(root)
    ours = {*hashes, *(installed.managed_files if installed else [])}
    if installed and not hashes:
        # Without the manifest no file can be shown to be unedited, so each is saved.
        for essential in catalog.data["essential_paths"]:
            found = [root / essential, *(root / essential).rglob("*")]
            ours |= {p.relative_to(root).as_posix() for p in found if "__pycache__" not in p.parts}
    # Without the ignore file, what it hides would show up in git.
    personal = {LOCAL_SETTINGS, PERSONAL_FILE} - set(plan.removed)
    is_needed = any((root / path).exists() for path in personal)
    if IGNORE_FILE in ours and (is_needed or IGNORE_FILE in edited_files(root)):
        plan.kept.append(IGNORE_FILE)
    for path in sorted(ours - {*plan.kept, *catalog.user_files, MANIFEST}):
        if (root / path).is_file():
            plan.removed.append(path)
            if not is_as_written(root / path, hashes.get(path)):
                plan.save_copy(path)
    records = [MANIFEST, *([installed.answers_file] if installed else [])]
    plan.removed += [path for path in records if (root / path).is_file()]
    theirs = ("CLAUDE.md", ".claude/memory-config.json", "_memory")
    plan.kept += [path for path in theirs if (root / path).exists()]
    return plan


def without_ours(settings: dict[str, Any], catalog: Catalog) -> dict[str, Any]:
    """A settings or .mcp.json object less our entries, and less what that leaves empty."""

    def is_our_hook(hook: Any) -> bool:
        return isinstance(hook, dict) and catalog.marker in str(hook.get("command"))

    result = deepcopy(settings)
    _drop(result, ["hooks", ..., ..., "hooks"], is_our_hook)
    _drop(result, ["permissions", "allow"], catalog.allow_rules.__contains__)
    for path in (["mcpServers"], ["enabledMcpjsonServers"], ["disabledMcpjsonServers"]):
        _drop(result, path, list(catalog.data["mcp_servers"].values()).__contains__)
    return result


def _drop(node: Any, path: list[Any], is_ours: Callable[[Any], bool]) -> bool:
    """Drop our members of the containers at `path`, where ... is any. True if that empties it."""
    if not isinstance(node, dict | list) or not node:
        return False
    keys = list(node) if isinstance(node, dict) else list(range(len(node)))
    if not path:
        dropped = [key for key in keys if is_ours(key if isinstance(node, dict) else node[key])]
    else:
        matching = [key for key in keys if path[0] in (..., key)]
        dropped = [key for key in matching if _drop(node[key], path[1:], is_ours)]
    for key in reversed(dropped):
        del node[key]
    # A group of hooks goes with its last hook, though its matcher is left.
    return not node or (path == ["hooks"] and bool(dropped))


def _strip_file(plan: Plan, path: str, catalog: Catalog) -> None:
    file = plan.root / path
    traces = (catalog.marker, "MEMSETUP", "memsetup", *catalog.allow_rules)
    if not file.is_file() or not any(trace.encode() in file.read_bytes() for trace in traces):
        return
    settings = read_object(str(file))
    stripped = without_ours(switched_on(settings) if path == LOCAL_SETTINGS else settings, catalog)
    if stripped == settings:
        return
    if stripped or file.is_symlink():
        plan.write(path, pretty(stripped).encode(errors="backslashreplace"))
    else:
        plan.removed.append(path)
