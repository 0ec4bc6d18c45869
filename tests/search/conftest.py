import json
import os

import pytest

from memhooks.search.document import Document
from memhooks.search.index import Index


class Store:
    """A folder of records, and an index over it that notes which files it reads."""

    def __init__(self, root, use_fts):
        self.folder = root / "records"
        self.folder.mkdir()
        self.pages = root / "docs"
        self.pages.mkdir()
        self.index_path = root / "cache" / "index.db"
        self.use_fts = use_fts
        self.loaded = []
        self.index = None
        self.reopen()

    def reopen(self, *folders):
        if self.index:
            self.index.close()
        folders = [str(folder) for folder in folders or [self.folder]]
        self.index = Index(str(self.index_path), folders, self.load, self.use_fts, self.documents)

    def documents(self):
        return sorted(map(str, self.pages.iterdir()))

    def write_document(self, name, title, *passages, **fields):
        """It holds JSON as well, since reading Markdown is not the index's job."""
        self.write(name, title, passages=passages, group="adr", **fields)
        self.path(name).replace(self.pages / f"{name}.md")

    def load(self, path):
        self.loaded.append(os.path.basename(path))
        try:
            with open(path, encoding="utf-8") as file:
                return Document(**json.load(file))
        except (OSError, ValueError):
            return None

    def path(self, name):
        return self.folder / f"{name}.json"

    def write(self, name, title, body="", **fields):
        defaults = {"tags": [], "group": "runbook", "key": name, "active": True}
        self.path(name).write_text(json.dumps({"title": title, "body": body, **defaults, **fields}))

    def age(self):
        """Make everything old enough for its time to be trusted, and index it."""
        for path in [*self.folder.iterdir(), self.folder]:
            os.utime(path, (1e9, 1e9))
        self.index.refresh(deep=True)
        self.loaded.clear()

    def find(self, query, limit=5, **options):
        self.index.refresh()
        return self.names(self.index.search(query, limit, **options).hits)

    @staticmethod
    def names(hits):
        return [os.path.basename(hit.path).rpartition(".")[0] for hit in hits]


@pytest.fixture(params=[True, False], ids=["fts", "keywords"])
def store(request, tmp_path):
    store = Store(tmp_path, request.param)
    yield store
    store.index.close()
