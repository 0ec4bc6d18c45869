"""`memsetup mem`: the project's own `mem`, if it is as the template made it.

No other command but `doctor` runs a project's code, and a repository may be a stranger's.
"""

import signal
import subprocess
from pathlib import Path

from memsetup.catalog import LAUNCHER
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import nearest_set_up, project_of
from memsetup.checks.readers.tampering import reason_for_doubt
from memsetup.errors import SetupError


def run(arguments: list[str]) -> int:
    repo = nearest_set_up(Path.cwd())
    if not repo.has(LAUNCHER):  # As in a worktree, where git ignores .claude/.
        repo = Repo(Path(project_of(repo).main_root))
    launcher = repo.root / LAUNCHER
    if not launcher.is_file():
        raise SetupError(f"{launcher} is missing. Run `memsetup init` to restore it.")
    if reason := reason_for_doubt(repo):
        raise SetupError(
            f"{reason} So this project's code was not run. If you trust it, run `sh {launcher}`."
        )
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for `mem` to answer.
    return subprocess.call(["sh", launcher.as_posix(), *arguments])
