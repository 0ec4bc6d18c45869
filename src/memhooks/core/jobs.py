"""Work that outlasts a hook: a `mem` command in a process of its own, which ends by itself."""

from __future__ import annotations

import os
import subprocess
import sys

from memhooks.core import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project


def start_mem(project: Project, *arguments: str) -> None:
    start_detached(mem_command(project.hooks_folder, *arguments), project.root)


def mem_command(hooks_folder: str, *arguments: str) -> list[str]:
    """What the launcher would run with this Python. Windows may have no `sh` to run it with."""
    launcher = "\n".join(files.read_lines(os.path.join(hooks_folder, "mem")))
    code = launcher.partition("-X utf8 -c '")[2].partition("'")[0]
    return [sys.executable, "-IS", "-X", "utf8", "-c", code, hooks_folder, *arguments]


def start_detached(command: list[str], folder: str) -> None:
    """The client waits for whatever holds a hook's output, so the job gets none of it."""
    subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
