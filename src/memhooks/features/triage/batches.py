"""Where each interruption's request and context files are kept: with the personal data."""

from __future__ import annotations

import os
import time

from memhooks.core import files
from memhooks.text.wording import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project

FOLDER = "triage"


def write(project: Project, name: str, text: str) -> str:
    path = project.personal_path(FOLDER, name)
    files.write_text(path, text, durable=False)
    return path


def files_of(project: Project, ending: str) -> list[str]:
    folders = project.personal_paths(FOLDER)
    return [path for folder in folders for path in files.listing(folder, ending)]


def clear_old(project: Project) -> None:
    drafts = files.listing(project.local("drafts"), "")
    unsaved = [path for path in drafts if os.path.basename(path).startswith("triage-")]
    for path in unsaved + files_of(project, ""):
        if time.time() - os.path.getmtime(path) > DAY:
            files.remove(path)
