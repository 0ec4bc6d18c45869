"""What has become of a checkpoint's key files."""

from __future__ import annotations

import hashlib
import os

from memhooks.core import files
from memhooks.core.file_notes import path_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.checkpoints.checkpoint import Checkpoint


def paths_of(items: list[str], root: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (path_in(item, root) for item in items))))


def fingerprint(root: str, path: str) -> str:
    """Of the path and the content. A folder, a huge file and one outside the project have none."""
    place = os.path.realpath(os.path.join(root, path))
    try:
        is_fit = files.is_within(place, os.path.realpath(root)) and os.path.isfile(place)
        if not is_fit or os.path.getsize(place) > files.TEXT_LIMIT:
            return ""
        with open(place, "rb") as file:
            return hashlib.sha256(path.encode() + b"\0" + file.read()).hexdigest()[:8]
    except OSError:
        return ""


def changed(root: str, checkpoint: Checkpoint, differing: list[str]) -> list[str]:
    """`differing` are the files that git finds changed since the checkpoint's commit.

    That includes what was uncommitted at the checkpoint, so git's word alone is not enough.
    """

    def is_newer(path: str) -> bool:
        place = os.path.join(root, path)
        return not os.path.exists(place) or os.path.getmtime(place) > checkpoint.written

    def has_changed(path: str) -> bool:
        if now := checkpoint.fingerprints and fingerprint(root, path):
            return now not in checkpoint.fingerprints and is_newer(path)
        within = (n for n in differing if files.is_within(n, os.path.normpath(path)))
        return any(map(is_newer, within))

    return list(filter(has_changed, paths_of(checkpoint.items("key files"), root)))
