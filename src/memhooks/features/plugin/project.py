"""Which repository a plugin serves, and with which features."""

from __future__ import annotations

import os

from memhooks.core.project import PLUGIN_CORE_RULES, PLUGIN_OTHER_RULES, Project, feature_module
from memhooks.core.repository import git_root
from memhooks.core.settings import CONFIG_FILE

OWN_LAUNCHER = ".claude/hooks/mem"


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


def own_launcher(start: str) -> str | None:
    """The launcher of a set-up that serves this folder already."""
    roots = (folder for folder in _upwards(start) if _holds(folder, OWN_LAUNCHER))
    return next((os.path.join(root, OWN_LAUNCHER) for root in roots), None)


def configured_root(start: str) -> str | None:
    return next((folder for folder in _upwards(start) if _holds(folder, CONFIG_FILE)), None)


def find_project(start: str, hooks_folder: str) -> PluginProject | None:
    """The nearest folder with a config file; failing that, the nearest with CORE tags."""
    if root := configured_root(start):
        return PluginProject(root, hooks_folder)
    if not ships("guardian"):
        return None
    from memhooks.rules.project_rules import Rules

    for folder in _upwards(start):
        if Rules(Project(folder, hooks_folder)).core():
            return PluginProject(folder, hooks_folder)
    return None


def ships(feature: str) -> bool:
    try:
        feature_module(feature, "hooks")
    except ModuleNotFoundError:
        return False
    return True


def _upwards(start: str) -> list[str]:
    """A folder and its parents, never above the git root."""
    folders = [os.path.realpath(start)]
    top = git_root(folders[0]) or folders[0]
    while folders[-1] != top:
        folders.append(os.path.dirname(folders[-1]))
    return folders


def _holds(folder: str, path: str) -> bool:
    return os.path.isfile(os.path.join(folder, path))
