"""Work that outlasts a hook: a `mem` command in a process of its own, which ends by itself."""

from __future__ import annotations

import os
import subprocess
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project

# A program that takes the runtime file and `mem`'s arguments. The loader is the first section.
RUN_MEM = r"""import sys
with open(sys.argv[1], encoding="utf-8") as file:
    exec(file.read().split("\n#### ")[1].partition("\n")[2])
start(sys.argv[1], cache_of(sys.argv[1]), sys.argv[2:])"""


def start_mem(project: Project, *arguments: str) -> None:
    """With this Python, and not through the launcher: Windows may have no `sh` to run that."""
    runtime = os.path.join(project.hooks_folder, "memhooks", "runtime.txt")
    python = [sys.executable, "-IS", "-X", "utf8", "-c", RUN_MEM]
    start_detached([*python, runtime, *arguments], project.root)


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
