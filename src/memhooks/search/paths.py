"""Compares the paths that memories cite with the files that a session works on.

`fnmatch` would do some of this, but it imports `re`, which costs a hook as much as Python's start.
"""

from __future__ import annotations

_MOST_ALTERNATIVES = 64


def normal(path: str) -> str:
    """One spelling for a path however it was typed: lower case, with single forward slashes."""
    if not path.isascii():
        from unicodedata import normalize

        path = normalize("NFC", path)
    parts = path.strip().casefold().replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def note_name(path: str) -> str:
    """The name by which notes link to each other."""
    return normal(path.partition("#")[0]).rpartition("/")[2].removesuffix(".md").replace("_", "-")


def module_name(name: str) -> str:
    """One spelling for `OrderQueue`, `order_queue.py` and `order-queue.test.ts`."""
    return name.partition(".")[0].replace("_", "").replace("-", "").lower()


def folders_above(path: str) -> list[str]:
    """From the root, which is "", downwards."""
    return ["", *(path[:at] for at, character in enumerate(path) if character == "/")]


def is_glob(path: str) -> bool:
    """Brackets make no glob, as web frameworks put them in file names."""
    return "*" in path or "?" in path or "," in path.partition("{")[2].partition("}")[0]


def matches(glob: str, path: str, is_folder: bool = False) -> bool:
    """As in .gitignore: a glob with no slash holds at any depth, and a folder's for all in it.

    A glob also matches a folder if it can match something in it.
    """
    parts = path.split("/")
    for pattern in _alternatives(glob if "/" in glob else f"**/{glob}"):
        # The numbers of the path's parts that the pattern so far can stand for.
        reached = {0}
        for piece in pattern.split("/"):
            if is_folder and len(parts) in reached:
                return True
            if piece == "**" and reached:
                reached = set(range(min(reached), len(parts) + 1))
            else:
                reached = {n + 1 for n in reached if n < len(parts) and _fits(piece, parts[n])}
        # `src/*` is meant as the files in src, while `src/*/tests` names folders.
        if len(parts) in reached or (reached and not pattern.endswith("/*")):
            return True
    return False


def _alternatives(glob: str) -> list[str]:
    """`*.{ts,tsx}` stands for `*.ts` and `*.tsx`."""
    start, *groups = glob.split("{")
    patterns = [start]
    for group in groups:
        choices, _, rest = group.partition("}")
        patterns = [done + choice + rest for done in patterns for choice in choices.split(",")]
        del patterns[_MOST_ALTERNATIVES:]
    return patterns


def _fits(pattern: str, name: str) -> bool:
    reached = {0}
    for sign in pattern:
        if not reached:
            return False
        if sign == "*":
            reached = set(range(min(reached), len(name) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(name) and sign in ("?", name[n])}
    return len(name) in reached
