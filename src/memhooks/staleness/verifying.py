"""Noting in a record which of the names and paths that it cites are there when it is saved.

The note travels with the record, so a rebase, a squash or a shallow clone changes no mark.
"""

from __future__ import annotations

import os
import time
from collections.abc import Generator
from contextlib import closing
from typing import Any

from memhooks.core import files
from memhooks.core.git import GitError
from memhooks.core.project import Project
from memhooks.records.listening import PendingSave
from memhooks.records.stale_marks import verified_of
from memhooks.staleness import names
from memhooks.staleness.claims import Claims
from memhooks.staleness.comparison import Comparison, Subject
from memhooks.staleness.history import History
from memhooks.staleness.tree import Tree, joined

MOST_SECONDS = 5


def verify_save(project: Project, saving: PendingSave) -> None:
    """Names are verified anew only with new words: a new tag must not clear a mark."""
    old = saving.target.data if saving.target else {}
    claims = Claims.of_fields({**old, **saving.fields})
    before = Claims.of_fields(old) if old else Claims("")
    is_reworded = claims.text_hash != before.text_hash
    if not is_reworded and claims.listed == before.listed:
        return
    verified = verification(project, claims)
    # A sparse checkout has files that are not on the disk.
    known = [*(verified or {}).get("paths", []), *(joined("", path) for path in before.listed)]
    saving.warnings += (
        f"related_files: {path} does not exist. Paths start at the project's root."
        for path in claims.listed
        if joined("", path) not in known and not os.path.lexists(os.path.join(project.root, path))
    )
    if is_reworded:
        saving.system_fields["verified"] = verified
    elif saving.target and (earlier := verified_of(saving.target))["text_hash"]:
        saving.system_fields["verified"] = earlier | {"paths": (verified or {}).get("paths", [])}


def verification(project: Project, claims: Claims) -> dict[str, Any] | None:
    """A record's field `verified`. None if there is nothing to verify, or no way to do it now."""
    if not (claims.paths or claims.names) or not project.checkout.own or files.has_deadline():
        return None
    try:
        history = History(project.checkout.top)
        comparison = Comparison(history, project.checkout.prefix)
        unchanged = [path for path in history.files if path not in history.uncommitted]
        tree = Tree([*unchanged, *history.new_work] if claims.paths else ())
        paths = comparison.paths_in(Subject("", claims), tree).values()
        likely = [path for path in paths if path not in history.uncommitted]
        lacking = names.absent(set(claims.names), _code(history, claims, [*likely, *unchanged]))
    except (GitError, TimeoutError):
        return None
    return {
        "names": [name for name in claims.names if name not in lacking],
        "paths": list(dict.fromkeys(map(comparison.from_root, paths))),
        "text_hash": claims.text_hash,
    }


def _code(history: History, claims: Claims, unchanged: list[str]) -> Generator[tuple[str, bytes]]:
    """The code as the person sees it, with their uncommitted work."""
    end = time.monotonic() + MOST_SECONDS
    quoted = names.Names(claims.names)
    for part in (names.uncommitted_code(history), names.committed_code(history, unchanged)):
        with closing(part):
            for path, text in part:
                if time.monotonic() > end:
                    raise TimeoutError
                if quoted.in_text(text):
                    yield path, text if claims.is_about_tests else names.own_code(path, text)
