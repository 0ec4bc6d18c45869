"""Opening a project for a command that works on its memory. The repo's own code never runs."""

from pathlib import Path

from memhooks.core.project import Project
from memsetup.errors import SetupError


def open_project(root: Path, feature: str) -> Project:
    if not root.is_dir():
        raise SetupError(f"{root} is not a folder.")
    project = Project(str(root))
    setup_file = Path(project.hooks_folder, "memhooks/setup.json")
    if not setup_file.exists():
        raise SetupError(f"{root} is not set up. Run `memsetup init --profile full`.")
    if unreadable := [problem for problem in project.problems if setup_file.name in problem]:
        raise SetupError(f"{unreadable[0]}. Restore it from git.")
    if feature not in project.features:
        raise SetupError(f"{root} lacks the {feature} feature. Run `memsetup update -p full`.")
    return project
