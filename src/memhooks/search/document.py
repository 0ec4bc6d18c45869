"""What the index knows about a record or a Markdown file."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    # Reads a file, and gives None to skip it.
    Load = Callable[[str], "Document | None"]

# A larger Markdown file is refused without being read.
FILE_LIMIT = 500_000


class Document:
    """The searchable view of one memory.

    `group` is its category, `key` an opaque string for exact look-up, and a `weight` below 1 ranks
    it under documents that are otherwise equal. `files` are the paths, folders and globs that it
    cites, `commands` those that bring it up, and `links` the names of the notes that it links to.
    `triggers` are the keys, kinds and targets by which `Index.triggered` finds it.
    `passages` are searched like the body, and a hit gives back the best of them. The `card` is
    stored for `Index.cards`.
    """

    def __init__(
        self,
        title: str,
        tags: list[str],
        body: str,
        group: str,
        key: str,
        active: bool,
        weight: float = 1.0,
        *,
        files: Sequence[str] = (),
        commands: Sequence[str] = (),
        triggers: Sequence[tuple[str, str, str]] = (),
        links: Sequence[str] = (),
        passages: Sequence[str] = (),
        card: str = "",
    ) -> None:
        self.title = title
        self.tags = tags
        self.body = body
        self.group = group
        self.key = key
        self.active = active
        self.weight = weight
        self.files = files
        self.commands = commands
        self.triggers = triggers
        self.links = links
        self.passages = passages
        self.card = card
        # The parts of a long file that are found by themselves, by their first lines.
        self.entries: dict[int, Document] = {}


def split_line(path: str) -> tuple[str, int]:
    """An entry's path is its file's, a colon and its line. A whole file has line 0."""
    file, _, line = path.rpartition(":")
    return (file, int(line)) if line.isdecimal() and len(line) < 9 else (path, 0)
