"""The files that a note names, as in `cart.py - holds the totals`, and which of them are gone."""

from __future__ import annotations

import os
import re

from memhooks.core import files
from memhooks.core.git import Git
from memhooks.core.repository import Checkout

SEPARATOR = r"\s+(?:[-–—]+|#)\s|\s+\(|:\s|:\d+|#L\d+|[：（]"
LONGEST_PATH = 1000


def path_in(item: str, root: str) -> str:
    """A file's name may hold a separator too, so the longest reading that exists wins."""
    item = item.strip()[:LONGEST_PATH]
    if quoted := re.match(r"`([^`]+)`", item):
        item = quoted[1]
    ends = [*(found.start() for found in re.finditer(SEPARATOR, item)), len(item)]
    readings = [item[:end].replace("\\", "/") for end in ends if end]
    existing = [path for path in readings if os.path.lexists(os.path.join(root, path))]
    with_ending = [path for path in readings if os.path.splitext(path)[1]]
    return [*reversed(existing), *with_ending, *readings, ""][0]


def missing(paths: list[str], root: str) -> list[str]:
    """A glob stands for its folder. What a sparse checkout leaves out is not gone."""
    places = {p: os.path.dirname(p.partition("*")[0]) if "*" in p else p for p in paths}
    gone = [path for path in places if not os.path.lexists(os.path.join(root, places[path]))]
    if gone and os.path.exists(os.path.join(Checkout(root).own, "info", "sparse-checkout")):
        left_out = [entry[2:] for entry in Git(root).paths("ls-files", "-t") if entry[0] == "S"]
        return [p for p in gone if not any(files.is_within(e, places[p]) for e in left_out)]
    return gone
