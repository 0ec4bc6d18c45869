"""Getting a store's documents, each with the one that replaces it."""

from __future__ import annotations

import os

from memhooks.core import quick_json
from memhooks.documents.names import references_to
from memhooks.documents.status_words import NOT_IN_FORCE, PARTLY_SUPERSEDED, SUPERSEDED
from memhooks.records.document_file import REPLACING, DocumentFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from memhooks.records.store import Store


def read_document(store: Store, path: str) -> DocumentFile | None:
    page = store.library().read(path)
    return _dated(store, DocumentFile.of(path, store.library().id_of(path), page)) if page else None


def all_documents(store: Store) -> list[DocumentFile]:
    read = (read_document(store, path) for path in store.library().paths())
    documents = {document.path: document for document in read if document}
    replacing = [document for document in documents.values() if document.card["replaces"]]
    succession = _Succession(documents.keys, replacing, documents.get)
    for document in documents.values():
        succession.settle(document)
    return list(documents.values())


def indexed_documents(store: Store, paths: list[str]) -> dict[str, DocumentFile]:
    """From the index's cards, so that no file is parsed."""
    if not paths:
        return {}
    replacing = list(_from_cards(store, store.index().with_key(REPLACING)).values())
    succession = _Succession(
        store.library().paths, replacing, lambda path: _from_cards(store, [path]).get(path)
    )
    documents = _from_cards(store, paths)
    for document in documents.values():
        succession.settle(document)
    return documents


def document_at(store: Store, spelled: str) -> DocumentFile | None:
    """The document at a path from the root or from the current folder, or with this file name."""
    known = store.library().paths()
    spelled = os.path.expanduser(spelled.replace("\\", "/"))
    places = (os.path.normpath(os.path.join(store.project.root, spelled)), os.path.abspath(spelled))
    paths = [path for path in places if path in known][:1]
    paths = paths or [path for path in known if spelled in _file_names(path)]
    return indexed_documents(store, paths).get(paths[0]) if len(paths) == 1 else None


def _file_names(path: str) -> tuple[str, str]:
    name = os.path.basename(path)
    return name, os.path.splitext(name)[0]


def _from_cards(store: Store, paths: list[str]) -> dict[str, DocumentFile]:
    return {
        path: _dated(store, DocumentFile(path, store.library().id_of(path), quick_json.loads(card)))
        for path, card in store.index().cards(paths).items()
    }


def _dated(store: Store, document: DocumentFile) -> DocumentFile:
    document.committed_at = store.marks().written_at(document)
    return document


class _Succession:
    """Either side may say it: "superseded by 12" in the old one, or "supersedes 4" in the new."""

    def __init__(
        self,
        paths: Callable[[], Iterable[str]],
        replacing: list[DocumentFile],
        get: Callable[[str], DocumentFile | None],
    ) -> None:
        self._paths = paths
        self._replacing = [new for new in replacing if new.stated_status not in NOT_IN_FORCE]
        self._get = get
        self._by_reference: dict[str, list[str]] = {}

    def settle(self, document: DocumentFile) -> None:
        """Give a document its successor: the last in a row of those that replace each other."""
        last, is_whole = self._next(document)
        if last and not document.is_outdated:
            document.stated_status = SUPERSEDED if is_whole else PARTLY_SUPERSEDED
        seen = {document.path}
        while last and last.path not in seen:
            seen.add(last.path)
            document.successor = last
            following, is_whole = self._next(last)
            last = following if is_whole else None

    def _next(self, old: DocumentFile) -> tuple[DocumentFile | None, bool]:
        """The document that replaces this one, and whether it replaces all of it."""
        is_whole = old.card["status"] != PARTLY_SUPERSEDED
        for reference in old.card["replaced_by"]:
            if path := self._meant_by(old, reference):
                return self._get(path), is_whole
        names = references_to(old.path)
        for new in self._replacing:
            references = (name for name in new.card["replaces"] if name in names)
            if any(self._meant_by(new, reference) == old.path for reference in references):
                return new, is_whole and set(names).isdisjoint(new.card["replaces_in_part"])
        return None, False

    def _meant_by(self, document: DocumentFile, reference: str) -> str:
        """The file that a document means: one beside it, or the only one. Numbers can repeat."""
        if not self._by_reference:
            for path in self._paths():
                for name in references_to(path):
                    self._by_reference.setdefault(name, []).append(path)
        paths = [path for path in self._by_reference.get(reference, []) if path != document.path]
        beside = [p for p in paths if os.path.dirname(p) == os.path.dirname(document.path)]
        meant = beside or paths
        return meant[0] if len(meant) == 1 else ""
