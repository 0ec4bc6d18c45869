"""A file as the index stores it. Working this out is slow, so it is done with no lock held."""

from __future__ import annotations

import os

from .database import PASSAGE_END, as_blob
from .pointers import pointers_of
from .stamps import stamp_to_keep
from .terms import fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .document import Document

    Load = Callable[[str], Document | None]


class Row:
    """A bad file has no `labels`, and only an active document has `fields`."""

    labels: tuple[bytes, bytes, float] | tuple[None, None, None] = (None, None, None)
    fields: tuple[str, str, str] | None = None

    def __init__(self, folder: str, name: str, status: os.stat_result, load: Load) -> None:
        self.name = name
        # Taken before the read that it vouches for, so a change in between shows later.
        self.stamp = stamp_to_keep(status)
        self.modified = status.st_mtime
        document = _read(load, os.path.join(folder, name))
        if document:
            self.labels = (as_blob(document.key), as_blob(document.group), document.weight)
        if document and document.active:
            self.fields = fields_of(document)
            self.card = as_blob(document.card)
            self.passages = PASSAGE_END.join(map(as_blob, document.passages))
            self.pointers = pointers_of(document, "" if folder else name)


def _read(load: Load, path: str) -> Document | None:
    try:
        return load(path)
    except Exception as error:
        # Left as it is, the caller's fault could be taken for damage to the index.
        raise RuntimeError(f"could not index {path}: {error!r}") from error
