"""Choose the sentences that carry a fact, led by one that can serve as its title."""

from __future__ import annotations

from memhooks.detection import scoring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.reading import Sentence

_MAX_CHARS = 500
_MAX_SENTENCES = 3
_MIN_TITLE_WORDS = 5
_MIN_SUPPORT = 0.5
_CLEAR_SUPPORT = 2.0
_OTHER_FACT_MARGIN = 2.5
_POINTING_BACK = ("it ", "it's ", "that ", "that's ", "this ", "they ", "those ", "so ", "then ")


def carriers(category: str, anchor: Sentence, nearby: list[Sentence]) -> list[Sentence]:
    usable = [sentence for sentence in nearby if _may_join(sentence, category)]
    beside = {
        sentence.position - anchor.position: sentence
        for sentence in usable
        if sentence.speaker == anchor.speaker and "statement" in sentence.signals
    }
    chosen = [anchor]
    is_clear = scoring.support(category, anchor) >= _CLEAR_SUPPORT
    if -1 in beside and (not is_clear or anchor.text.lower().startswith(_POINTING_BACK)):
        chosen.insert(0, beside[-1])
    backing = [s for s in usable if scoring.support(category, s) >= _MIN_SUPPORT]
    backing.sort(key=lambda sentence: -scoring.support(category, sentence))
    if 1 in beside:
        backing.append(beside[1])  # The reason often follows, with no cue.
    if category == "runbook":  # So does the fix, which a runbook is useless without.
        backing += [sentence for sentence in usable if "statement" in sentence.signals]
    added = [s for s in dict.fromkeys(backing) if s not in chosen][: _MAX_SENTENCES - len(chosen)]
    chosen += sorted(added, key=lambda s: (s.speaker != anchor.speaker, s.position))
    if is_clear and chosen[0] is anchor:
        return chosen
    return sorted(chosen, key=lambda sentence: len(sentence.text.split()) < _MIN_TITLE_WORDS)


def _may_join(sentence: Sentence, category: str) -> bool:
    """Questions, running commentary and other categories' facts stay out."""
    ceiling = scoring.support(category, sentence) + _OTHER_FACT_MARGIN
    return sentence.signals.isdisjoint(("question", "narration")) and all(
        scoring.support(rival, sentence) < ceiling for rival in scoring.CATEGORIES
    )


def clip(text: str) -> str:
    if len(text) <= _MAX_CHARS:
        return text
    # Cut between words: half a secret would get past the masking that follows.
    head = text[: _MAX_CHARS - 1]
    return (head.rpartition(" ")[0] or head) + "…"
