"""Planning a plugin's folder: a new one, or one that an earlier run wrote."""

import os
from pathlib import Path
from typing import Any

from memhooks.api import HEADING, PLUGIN, MemError, read_object
from memsetup.catalog import RUNTIME_FILE
from memsetup.errors import SetupError
from memsetup.install import answers
from memsetup.install.installation import USUAL_ANSWERS, inside_paths, is_as_written
from memsetup.install.plan import Plan
from memsetup.install.source import Source, open_source
from memsetup.install.stage import Stage
from memsetup.plugin.layout import LAUNCHER, MANIFEST, arrange

# A team's file of answers may hold these too, so they are passed over and not refused.
REPO_ANSWERS = (
    "agents",
    "project_name",
    "core_rules",
    "share_hooks",
    "memory_mcp",
    "graphiti_url",
    "ci",
)
PLUGIN_PART = "memhooks/features/plugin"


def plan_plugin(out: Path, given: dict[str, Any], template: str | None) -> Plan:
    earlier = _earlier_files(out)
    with open_source(template) as source:
        wanted = {key: value for key, value in given.items() if key not in REPO_ANSWERS}
        files = arrange(_render(source, wanted))
    plan = Plan(out, executables={LAUNCHER})
    for path, content in files.items():
        plan.write(path, content)
    plan.removed = sorted(path for path in earlier.keys() - files.keys() if (out / path).is_file())
    if foreign := [
        path
        for path in [*plan.changed, *plan.removed]
        if path != MANIFEST and not is_as_written(out / path, earlier.get(path))
    ]:
        raise SetupError(
            f"{out} has edits that would be lost: {', '.join(foreign)}. Keep them in a fork of "
            "the template, then delete these files. Nothing was changed."
        )
    if unused := [key for key in REPO_ANSWERS if key in given]:
        plan.notes.append(f"A plugin has no use for {', '.join(unused)}.")
    return plan


def _render(source: Source, given: dict[str, Any]) -> dict[str, bytes]:
    """An ordinary set-up, and the part of the runtime that those leave out."""
    code = source.clone / "src"
    plugin_part = sorted((code / PLUGIN_PART).glob("*.py"))
    stage = Stage(source.clone.parent / "nowhere" / PLUGIN, source, None)
    stage.copy(USUAL_ANSWERS, answers.checked(given, {}, stage.catalog), ask=False)
    files = stage.files()
    for path in plugin_part:
        files[RUNTIME_FILE] += f"{HEADING}{path.relative_to(code).as_posix()}\n".encode()
        files[RUNTIME_FILE] += path.read_bytes()
    return files


def _earlier_files(out: Path) -> dict[str, str]:
    """What an earlier run wrote there, with each file's hash."""
    if not os.path.lexists(out):
        return {}
    if not out.is_dir():
        raise SetupError(f"{out} is not a folder.")
    if not set(os.listdir(out)) - {".git"}:
        return {}
    try:
        manifest = read_object(str(out / MANIFEST))
    except (OSError, MemError):
        manifest = {}
    if manifest.get("plugin") != PLUGIN or not isinstance(manifest.get("files"), dict):
        raise SetupError(
            f"{out} is not empty, and is not a plugin that memsetup wrote: it has no valid "
            f"{MANIFEST}. Name a new folder."
        )
    return {path: manifest["files"][path] for path in inside_paths(list(manifest["files"]))}
