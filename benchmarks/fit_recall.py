"""Tries other values for each number in `search/tuning.py`, on the tuning half of the data.

    python benchmarks/fit_recall.py DATA_DIR [--adrs REPO:FOLDER ...] [--only NUMBER ...]

Each line changes one number, and gives recall@5 and the share of needless answers for each set.
A value is chosen from the middle of a range that does well, never from a lone peak.
"""

from __future__ import annotations

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from memhooks.documents.page import Page
from memhooks.records.document_file import as_indexed
from memhooks.search.document import Document
from memhooks.search.index import Index
from memhooks.search.tuning import TUNINGS
from recall import sets
from recall.sets import Memory

TRIED = {
    "spare_candidates": (3, 5, 7, 10, 20),
    "saturation": (0.8, 1.2, 2, 3, 4),
    "length_normalisation": (0.5, 0.75, 0.9, 1),
    "title_bonus": (0, 0.5, 1, 1.5),
    "phrase_bonus": (0, 0.25, 0.5, 1),
    "threshold": (0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8),
    "growth_with_size": (0.03, 0.055, 0.08),
    "growth_with_length": (0, 0.1, 0.15, 0.2, 0.25),
    "dilution": (0.2, 0.3, 0.4),
}


class Indexed:
    """A memory in an index of its own. The files are empty stand-ins, as nothing reads them."""

    def __init__(self, memory: Memory, scratch: str) -> None:
        self.memory = memory
        folder = tempfile.mkdtemp(dir=scratch)
        self._held: dict[str, tuple[str, Document]] = {}
        for at, row in enumerate(memory.records):
            record = Document(row["title"], [], row["body"], "runbook", "", active=True)
            self._held[f"{folder}/{at}.json"] = (row["id"], record)
        for path, text in memory.documents.items():
            self._held[f"{folder}/{Path(path).name}"] = (
                path,
                as_indexed(Page(text, Path(path).name)),
            )
        for path in self._held:
            Path(path).touch()
        pages = [path for path in self._held if not path.endswith(".json")]
        self._index = Index(":memory:", [folder], lambda p: self._held[p][1], True, pages.copy)
        self._index.refresh()

    def shown(self, prompt: str) -> set[str]:
        return {self._held[hit.path][0] for hit in self._index.search(prompt, 5).hits}


def figures(stores: list[Indexed]) -> str:
    values: dict[str, list[float]] = defaultdict(list)
    for store in stores:
        values["found"] += [task.share_in(store.shown(task.prompt)) for task in store.memory.tasks]
        for kind, prompts in store.memory.noise.items():
            values[kind] += [bool(store.shown(prompt)) for prompt in prompts]
    return " ".join(f"{key} {mean(each):.3f}" for key, each in values.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--adrs", nargs="+", default=[], metavar="REPO:FOLDER")
    parser.add_argument("--kinds", nargs="+", choices=TUNINGS, default=list(TUNINGS))
    parser.add_argument("--only", nargs="+", choices=TRIED, default=list(TRIED), metavar="NUMBER")
    options = parser.parse_args()
    data = options.data
    places = (place.rpartition(":") for place in options.adrs)
    memories = {
        "records": {name: sets.short_set(data, name, "tuning") for name in sets.SHORT_SETS},
        "documents": {
            "ADRs": sets.adr_set(data, "tuning"),
            "other repos": [sets.adrs_of_repo(data, Path(repo), at) for repo, _, at in places],
        },
    }
    with tempfile.TemporaryDirectory() as scratch:
        for kind in options.kinds:
            tuning = TUNINGS[kind]
            stores = {n: [Indexed(m, scratch) for m in each] for n, each in memories[kind].items()}
            for number in options.only:
                chosen = getattr(tuning, number)
                for value in sorted({chosen, *TRIED[number]}):
                    setattr(tuning, number, value)
                    line = " | ".join(f"{name}: {figures(stores[name])}" for name in stores)
                    print(
                        f"{kind}.{number} = {value}{'*' * (value == chosen)} | {line}", flush=True
                    )
                setattr(tuning, number, chosen)


if __name__ == "__main__":
    main()
