"""The commit that was checked out when a record was saved.

Git dates a record once it is committed. This dates the others, personal records above all.
"""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.core.repository import Checkout
    from memhooks.records.record import Record

LOG = "written.jsonl"
PACKED_REFS_LIMIT = 50_000_000


def note(project: Project, record: Record) -> None:
    """The caller holds the store's lock."""
    import json

    if commit := head_commit(project.checkout):
        entry = {"id": record.id, "updated_at": record.updated_at, "commit": commit}
        os.makedirs(project.personal_path(), exist_ok=True)
        with open(project.personal_path(LOG), "a", encoding="utf-8") as log:
            log.write(json.dumps(entry) + "\n")


def commits(project: Project) -> dict[tuple[str, str], str]:
    """By a record's id and `updated_at`."""
    return {
        (str(entry.get("id")), str(entry.get("updated_at"))): str(entry.get("commit"))
        for path in project.personal_paths(LOG)
        for entry in files.json_lines(path)
    }


def head_commit(checkout: Checkout) -> str:
    """From git's own files, so that a hook may ask. Empty where they do not tell."""
    head = checkout.own and _text(checkout.own, "HEAD")
    if not head.startswith("ref: "):
        return head
    branch = head.removeprefix("ref: ")
    if loose := _text(checkout.common, branch):
        return loose
    before, found, _ = f"{_text(checkout.common, 'packed-refs')}\n".partition(f" {branch}\n")
    return before.rpartition("\n")[2] if found else ""


def _text(folder: str, name: str) -> str:
    try:
        return files.read_text(os.path.join(folder, name), PACKED_REFS_LIMIT).strip()
    except (OSError, MemError):
        return ""
