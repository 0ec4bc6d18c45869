"""A small repository with code, and its store opened in this process."""

import drafts
from memhooks.core.project import Project
from memhooks.features.store.service import StoreService
from memhooks.records.store import Store
from memhooks.staleness import checking, confirming
from repos import Repo

CART = "def cart_total(items):\n    return round_cents(sum(items))\n" + "".join(
    f"# Remark {number}, so that git knows this file again.\n" for number in range(8)
)
ADR = "docs/adr/0001-cents.md"


class Shop(Repo):
    def store(self):
        return Store(Project(str(self.root)))

    def remember(self, text="Totals are in cents.", private=False, **fields):
        draft = drafts.record(content={"decision": text}, **fields)
        return StoreService(Project(str(self.root))).create(draft, private)["id"]

    def document(self, text, status="Accepted"):
        self.write(ADR, f"# 1. Count in cents\n\n## Status\n\n{status}\n\n## Decision\n\n{text}\n")
        return ADR

    def marks(self):
        """The texts of each marked memory's marks."""
        store = self.store()
        marks = checking.current_marks(store)
        assert store.problems == []
        found = {each.id: marks.all(each) for each in checking.current_memories(store)}
        return {name: [mark.text for mark in each] for name, each in found.items() if each}

    def confirm(self, memory_id):
        return confirming.confirm(self.store(), memory_id)

    def change(self, path, old, new):
        """Commit an edit, and give the commit as marks name it."""
        self.replace(path, old, new)
        return self.commit()[:10]

    def move(self, old, new):
        (self / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)
        return self.commit()[:10]

    def delete(self, path):
        self.git("rm", "-rq", path)
        return self.commit()[:10]
