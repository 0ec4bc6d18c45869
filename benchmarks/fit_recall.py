"""Tries other values for each number in `search/tuning.py`, on the tuning half of the data.

    python benchmarks/fit_recall.py DATA_DIR [--adrs REPO:FOLDER ...] [--only NUMBER ...]
                                    [--sessions DIR ...]

Each line changes one number, and gives recall@5 and the share of needless answers for each set.
A value is chosen from the middle of a range that does well, never from a lone peak.
"""

from __future__ import annotations

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from memhooks.api import TUNINGS, Document, Index, Page, as_indexed
from recall import sets
from recall.sets import Memory

TRIED = {
    "spare_candidates": (3, 5, 7, 10, 20),
    "saturation": (0.8, 1.2, 2, 3, 4),
    "length_normalisation": (0.5, 0.75, 0.9, 1),
    "title_bonus": (0, 0.5, 1, 1.5),
    "phrase_bonus": (0, 0.25, 0.5, 1),
    "for_shared_words": (1, 1.5, 2.2, 3),
    "for_specific_words": (1.5, 2.2, 2.6, 3.5),
    "for_the_heading": (1, 1.9, 2.7, 3.5),
    "for_the_title": (2.5, 3.7, 4.2, 5.5),
    "for_phrases": (1, 2.2, 3.8, 5),
    "threshold": (-0.5, 0, 0.5, 1, 1.5, 2),
    "growth_with_prompt": (3, 3.8, 4.5, 5.1, 6),
    "growth_with_size": (0.5, 0.7, 0.95, 1.2),
    "growth_with_length": (0.5, 1, 1.6, 2),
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
        return {self._held[hit.entry.file][0] for hit in self._index.search(prompt, 5).hits}


def figures(stores: list[Indexed], real: list[str]) -> str:
    values: dict[str, list[float]] = defaultdict(list)
    for store in stores:
        values["found"] += [task.share_in(store.shown(task.prompt)) for task in store.memory.tasks]
        for kind, prompts in {**store.memory.noise, "real": real}.items():
            values[kind] += [bool(store.shown(prompt)) for prompt in prompts]
    return " ".join(f"{key} {mean(each):.3f}" for key, each in values.items() if each)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--adrs", nargs="+", default=[], metavar="REPO:FOLDER")
    parser.add_argument("--kinds", nargs="+", choices=TUNINGS, default=list(TUNINGS))
    parser.add_argument("--only", nargs="+", choices=TRIED, default=list(TRIED), metavar="NUMBER")
    parser.add_argument("--sessions", nargs="+", default=[], type=Path, metavar="DIR")
    options = parser.parse_args()
    real = sets.real_prompts(options.sessions)[:200]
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
                    line = " | ".join(f"{name}: {figures(stores[name], real)}" for name in stores)
                    print(
                        f"{kind}.{number} = {value}{'*' * (value == chosen)} | {line}", flush=True
                    )
                setattr(tuning, number, chosen)


if __name__ == "__main__":
    main()
