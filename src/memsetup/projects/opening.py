"""Opening a project for a command that works on its memory. The repo's own code never runs."""

import os
from pathlib import Path

from memhooks.core.project import SETUP, Project
from memhooks.core.settings import CONFIG_FILE
from memsetup.errors import SetupError


def open_project(root: Path, feature: str) -> Project:
    if not root.is_dir():
        raise SetupError(f"{root} is not a folder.")
    project = Project(str(root))
    setup_file = Path(project.hooks_folder, "memhooks/setup.json")
    if not setup_file.exists():
        return _of_plugin(project, feature)
    if unreadable := [problem for problem in project.problems if setup_file.name in problem]:
        raise SetupError(f"{unreadable[0]}. Restore it from git.")
    if feature not in project.features:
        raise SetupError(f"{root} lacks the {feature} feature. Run `memsetup update -p full`.")
    return project


def _of_plugin(project: Project, feature: str) -> Project:
    """A settings file with no set-up turns the plugin on. Its profile cannot be seen from here."""
    if os.path.lexists(project.launcher):
        raise SetupError(f"{project.root} lacks {SETUP}. Restore it with `memsetup init`.")
    if not Path(project.root, CONFIG_FILE).is_file():
        raise SetupError(
            f"{project.root} is not set up. Run `memsetup init --profile full`, or, with the "
            f"plugin, create {CONFIG_FILE} holding an empty JSON object."
        )
    project.features = ["access", "checkpoints", "store", feature]
    project.problems = list(project.settings.problems)
    return project
