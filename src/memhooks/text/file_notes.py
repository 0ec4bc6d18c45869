"""A file named together with why it matters, as in `cart.py - holds the totals`."""

from __future__ import annotations

import os
import re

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
