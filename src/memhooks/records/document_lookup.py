"""Getting a store's documents, each with the one that replaces it."""

from __future__ import annotations

import os

from memhooks.core import quick_json
from memhooks.documents.names import SUFFIXES, references_to
from memhooks.documents.status_words import PARTLY_SUPERSEDED, SUPERSEDED
from memhooks.records.document_file import REPLACING, DocumentFile, card_of
from memhooks.search.document import split_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from memhooks.documents.library import Library
    from memhooks.records.stale_marks import Marks
    from memhooks.search.index import Index

    class Store(Protocol):
        def library(self) -> Library: ...
        def index(self) -> Index: ...
        def marks(self) -> Marks: ...


def all_documents(store: Store) -> list[DocumentFile]:
    """Each file as a whole, read from the disk, so that no index is needed."""
    pages = {path: store.library().read(path) for path in store.library().paths()}
    documents = {
        path: _document(store, path, card_of(page)) for path, page in pages.items() if page
    }
    replacing = [document for document in documents.values() if document.card["replaces"]]
    succession = _Succession(store, replacing, documents.get)
    for document in documents.values():
        succession.settle(document)
    return list(documents.values())


def indexed_documents(store: Store, paths: list[str]) -> dict[str, DocumentFile]:
    """From the index's cards, so that no file is parsed."""
    if not paths:
        return {}
    replacing = list(_from_cards(store, store.index().with_key(REPLACING)).values())
    succession = _Succession(store, replacing, lambda path: _from_cards(store, [path]).get(path))
    documents = _from_cards(store, paths)
    for document in documents.values():
        if not document.line:
            succession.settle(document)
    return documents


def document_at(store: Store, spelled: str) -> DocumentFile | None:
    """The document at a path from the root or from the current folder, or with this file name."""
    known = store.library().paths()
    spelled, line = split_line(os.path.expanduser(spelled.replace("\\", "/")))
    places = (
        os.path.normpath(os.path.join(store.library().project.root, spelled)),
        os.path.abspath(spelled),
    )
    paths = [path for path in places if path in known][:1]
    paths = paths or [path for path in known if spelled in _file_names(path)]
    paths = [f"{path}:{line}" if line else path for path in paths]
    return indexed_documents(store, paths).get(paths[0]) if len(paths) == 1 else None


def _file_names(path: str) -> tuple[str, str]:
    name = os.path.basename(path)
    return name, os.path.splitext(name)[0]


def _from_cards(store: Store, paths: list[str]) -> dict[str, DocumentFile]:
    cards = store.index().cards(paths)
    return {path: _document(store, path, quick_json.loads(card)) for path, card in cards.items()}


def _document(store: Store, path: str, card: dict[str, Any]) -> DocumentFile:
    document = DocumentFile(path, store.library().id_of(path), card)
    library = store.library()
    document.private = os.path.isabs(document.id) or library.is_among("ignored", document.file)
    document.written_at = store.marks().written_at(document)
    # A tracked file's own time is only that of the clone.
    if library.is_among("untracked", document.file) and os.path.exists(document.file):
        document.written_at = os.path.getmtime(document.file)
    return document


class _Succession:
    """Either side may say it: "superseded by 12" in the old one, or "supersedes 4" in the new."""

    def __init__(
        self, store: Store, replacing: list[DocumentFile], get: Callable[[str], DocumentFile | None]
    ) -> None:
        self._store = store
        self._get = get
        self._by_reference: dict[str, list[str]] = {}
        self._replacing = replacing

    def settle(self, document: DocumentFile) -> None:
        """Give a document its successor: the last in a row of those that replace each other."""
        last, how = self._next(document)
        if how not in ("", SUPERSEDED, PARTLY_SUPERSEDED):
            document.successor_says = how
        elif how and not document.is_outdated:
            document.named_status = how
        seen = {document.path}
        while last and last.path not in seen:
            seen.add(last.path)
            document.successor = last
            last, how = (None, "") if document.successor_says else self._next(last)
            last = last if how == SUPERSEDED else None

    def _next(self, old: DocumentFile) -> tuple[DocumentFile | None, str]:
        """The document that replaces this one, and how: see `Standing.replaces`."""
        for reference in old.card["replaced_by"]:
            if len(paths := self._meant_by(old, reference)) == 1:
                return self._get(paths[0]), old.card["status"]
        names = references_to(old.path)
        for new in self._replacing:
            for reference, how in new.card["replaces"].items():
                meant = self._meant_by(new, reference) if _name_in(reference) in names else []
                if old.path in meant:
                    unsure = f"{new.card['written'] or reference}, which fits {len(meant)} files"
                    return new, how if len(meant) == 1 else unsure
        return None, ""

    def _meant_by(self, document: DocumentFile, reference: str) -> list[str]:
        """The file that a link leads to; else those of that name or number, the nearest first."""
        library = self._store.library()
        if not self._by_reference:
            for path in library.paths():
                for name in references_to(path):
                    self._by_reference.setdefault(name, []).append(path)
        folder = os.path.dirname(document.path)
        paths = [p for p in self._by_reference.get(_name_in(reference), []) if p != document.path]
        if "/" in reference:
            from_root = reference.partition("/blob/")[2].partition("/")[2] or reference.lstrip("/")
            linked = (
                os.path.join(folder, reference),
                os.path.join(library.project.root, from_root),
            )
            for place in (os.path.normpath(each).lower() for each in linked):
                place = place.removesuffix(".html")
                if meant := [path for path in paths if path.lower().startswith(place)]:
                    return meant[:1]
            return []
        meant = [path for path in paths if os.path.dirname(path) == folder] or paths
        if len(meant) > 1:
            library.report(
                f"the reference to {reference} in the status of {document.id}: it fits "
                f"{' and '.join(map(library.id_of, meant[:3]))}. Link to the one that is meant"
            )
        return meant


def _name_in(reference: str) -> str:
    """A link's file name without its ending, or the number or name itself."""
    path = reference.rstrip("/")
    has_ending = path.endswith((*SUFFIXES, ".html"))
    return references_to(path if has_ending else f"{path}.md")[0]
