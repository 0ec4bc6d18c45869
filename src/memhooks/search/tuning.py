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
    # What each sign adds to the evidence. docs/search.md explains the signs.
    for_shared_words = 2.2
    for_specific_words = 2.2
    for_the_heading = 1.9
    for_the_title = 3.7
    for_phrases = 2.2
    # The evidence that is needed. A longer prompt, more memories and a longer one each give more
    # chances of a coincidence.
    threshold = 1.4
    growth_with_prompt = 3.8
    growth_with_size = 0.7
    growth_with_length = 1.6


class DocumentTuning(Tuning):
    """A long text repeats the words of its subject, so repeats go on counting for longer."""

    spare_candidates = 10
    saturation = 3.0
    length_normalisation = 0.9
    title_bonus = 1.0
    for_shared_words = 1.5
    for_specific_words = 2.6
    for_the_heading = 2.7
    for_the_title = 4.2
    for_phrases = 3.8
    threshold = 0.4
    growth_with_prompt = 5.1
    growth_with_size = 0.95
    growth_with_length = 1.0


TUNINGS = {"records": Tuning(), "documents": DocumentTuning()}
