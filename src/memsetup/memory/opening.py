"""Opening a project for a command that works on its memory. The repo's own code never runs."""

from pathlib import Path

from memhooks.api import CONFIG_FILE, SETUP, Project
from memsetup.catalog import LAUNCHER
from memsetup.errors import SetupError
from memsetup.install.installation import OUTDATED


def open_project(root: Path, feature: str) -> Project:
    if not root.is_dir():
        raise SetupError(f"{root} is not a folder.")
    if not ((root / SETUP).exists() or (root / LAUNCHER).exists()):
        if not (root / CONFIG_FILE).is_file():
            raise SetupError(
                f"{root} is not set up. Run `memsetup init --profile full`, or, with the "
                f"plugin, create {CONFIG_FILE} holding an empty JSON object."
            )
        return as_the_plugins(root)
    project = as_set_up(root)
    if feature not in project.features:
        raise SetupError(f"{root} lacks the {feature} feature. Run `memsetup update -p full`.")
    return project


def as_set_up(root: Path) -> Project:
    project = Project(str(root))
    if unreadable := [problem for problem in project.problems if Path(SETUP).name in problem]:
        raise SetupError(f"{unreadable[0]}. Restore it from git.")
    if "format" not in project.setup:  # Its hooks keep personal data in another place.
        raise SetupError(f"{root} {OUTDATED}")
    return project


def as_the_plugins(root: Path) -> Project:
    """A repo with no set-up. Which features its plugin has cannot be seen from here."""
    project = Project(str(root))
    project.features = ["access", "checkpoints", "store", "automation"]
    project.problems = list(project.settings.problems)
    return project
