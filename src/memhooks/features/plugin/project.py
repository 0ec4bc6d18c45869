"""Which repository a plugin serves, and with which features."""

from __future__ import annotations

import os

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.core.project import PLUGIN_CORE_RULES, PLUGIN_OTHER_RULES, Project
from memhooks.core.repository import git_root
from memhooks.core.settings import CONFIG_FILE
from memhooks.hosts.claude import start_folder
from memhooks.hosts.host import Host
from memhooks.rules.project_rules import Rules

OWN_LAUNCHER = ".claude/hooks/mem"
# Keeps `mem` on the project that the hooks serve, wherever the model goes with `cd`.
START_VARIABLE = "MEMSETUP_STARTED_IN"


class PluginProject(Project):
    """With a config file a repo gets every feature of the plugin; without, the guardian alone."""

    def __init__(self, root: str, hooks_folder: str) -> None:
        super().__init__(root, os.path.abspath(hooks_folder))
        self.setup["project_name"] = os.path.basename(self.main_root)
        plugin_folder = os.path.dirname(self.hooks_folder)
        self.outside_rules = (os.path.join(plugin_folder, PLUGIN_CORE_RULES),)
        if _holds(self.root, CONFIG_FILE):
            self.outside_rules += (os.path.join(plugin_folder, PLUGIN_OTHER_RULES),)
        else:
            self.features = [feature for feature in self.features if feature == "guardian"]

    def handlers(self, event: str) -> list[str]:
        return [name for name in super().handlers(event) if name in ("plugin", *self.features)]


def project_of_hook(hooks_folder: str, raw: bytes, host: Host) -> Project | None:
    """None where the plugin is idle."""
    start = start_folder() or os.getcwd()
    if _nearest_with(OWN_LAUNCHER, start):
        return None
    if "access" in _shipped(hooks_folder) and _is_session_start(raw, host):
        from memhooks.hosts.claude_shell import export

        export(START_VARIABLE, start)
        # Our commands are offered in every repo. Where the memory is off, `mem` is to say so.
        is_taken = any(_holds(folder, "mem") for folder in os.get_exec_path())
        if not (is_taken or _nearest_with(CONFIG_FILE, start)):
            host.offer_mem(os.path.join(os.path.abspath(hooks_folder), "mem"))
    return _find_project(start, hooks_folder)


def project_of_command(hooks_folder: str, by_agent: bool) -> Project:
    start = (by_agent and os.environ.get(START_VARIABLE)) or os.getcwd()
    if root := _nearest_with(OWN_LAUNCHER, start):
        launcher = os.path.join(root, OWN_LAUNCHER)
        raise MemError(f"this repo has its own set-up, so the plugin is idle. Use {launcher}")
    project = _find_project(start, hooks_folder)
    if project is None or (by_agent and "access" not in project.features):
        raise MemError(
            f"the memory is off in {start}. To turn it on, the user creates {CONFIG_FILE} at the "
            "project's root, holding an empty JSON object, and starts a new session."
        )
    return project


def _find_project(start: str, hooks_folder: str) -> PluginProject | None:
    """The nearest folder with a config file; failing that, the nearest with CORE tags."""
    if root := _nearest_with(CONFIG_FILE, start):
        return PluginProject(root, hooks_folder)
    for folder in _upwards(start) if "guardian" in _shipped(hooks_folder) else ():
        if Rules(Project(folder, hooks_folder)).core():
            return PluginProject(folder, hooks_folder)
    return None


def _shipped(hooks_folder: str) -> list[str]:
    return list(files.read_object(os.path.join(hooks_folder, "memhooks/setup.json"))["features"])


def _is_session_start(raw: bytes, host: Host) -> bool:
    try:
        event = host.read(quick_json.loads(raw.decode()), "")
        return event is not None and event.name == "SessionStart"
    except (ValueError, LookupError, TypeError, RecursionError):
        return False  # The dispatcher logs it, if this repo is served.


def _nearest_with(path: str, start: str) -> str | None:
    return next((folder for folder in _upwards(start) if _holds(folder, path)), None)


def _upwards(start: str) -> list[str]:
    """A folder and its parents, never above the git root."""
    folders = [os.path.realpath(start)]
    top = git_root(folders[0]) or folders[0]
    while folders[-1] != top:
        folders.append(os.path.dirname(folders[-1]))
    return folders


def _holds(folder: str, path: str) -> bool:
    return os.path.isfile(os.path.join(folder, path))
