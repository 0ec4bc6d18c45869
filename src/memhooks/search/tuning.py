"""The numbers that were fitted to data. `benchmarks/fit_recall.py` tries others in their place."""

from __future__ import annotations


class Tuning:
    """How records are ranked and gated."""

    # How many more than are shown get a close look, after a first rough ranking.
    spare_candidates = 20
    saturation = 1.2  # BM25's k1
    length_normalisation = 0.75  # BM25's b
    title_bonus = 0.5
    phrase_bonus = 0.5
    # The evidence that a store of one short memory asks for.
    threshold = 0.45
    # More memories, and longer ones, give more chances of a coincidence.
    growth_with_size = 0.055
    growth_with_length = 0.15
    # How fast a prompt's other words weaken what it shares. At 1, no chatty prompt would pass.
    dilution = 0.3


class DocumentTuning(Tuning):
    """A long text repeats the words of its subject, so repeats go on counting for longer."""

    spare_candidates = 10
    saturation = 3.0
    length_normalisation = 0.9
    title_bonus = 1.0
    threshold = 0.5


TUNINGS = {"records": Tuning(), "documents": DocumentTuning()}
