"""Quote a fact so that it can be understood alone: whole, in order, and with what it refers to."""

from __future__ import annotations

from memhooks.detection.claims import CLAIMS, OUTRIGHT
from memhooks.detection.reading import ASSISTANT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.reading import Sentence

_MAX_CHARS = 500
_MAX_SENTENCES = 4
_MAX_OCCASION_CHARS = 200
_PRONOUNS = frozenset(("it", "it's", "they", "they're", "them", "this", "these", "those"))
# "This repo" needs no explaining.
_HERE = frozenset(("repo", "repository", "project", "codebase", "team", "app"))
_CONTINUING = frozenset(
    ("that", "that's", "its", "so", "then", "but", "and", "instead", "otherwise", "both", "because")
)
# Further into a sentence, or after a whole clause, a pronoun usually has its noun in that sentence.
_PRONOUN_REACH = 7
_MIN_CLAUSE = 4
_PUNCTUATION = ".,;:!?()*"
_ASIDES = frozenset(("question", "narration", "lead_in", "chatter", "pointer", "local_path"))
_ERRANDS = frozenset(("task", "chore", "wish", "report"))


def passage(
    category: str, anchor: Sentence, own: list[Sentence], other: list[Sentence], amid_work: bool
) -> list[Sentence]:
    """The unbroken run of one speaker's sentences around the anchor, with the other's part.

    Amid work, a neighbour is likely to be about that work, so it joins only if a word ties it.
    """
    first = last = anchor.position
    while first > 0 and last - first < _MAX_SENTENCES - 2:
        earlier = own[first - 1]
        is_needed = points_back(own[first]) and not earlier.signals & {"narration", "fragment"}
        if not (is_needed or (not amid_work and _belongs(earlier, category, own[first]))):
            break
        first -= 1
    while last + 1 < len(own) and last - first < _MAX_SENTENCES - 1:
        later = own[last + 1]
        goes_on = points_back(later) and later.paragraph == own[last].paragraph
        is_errand = later.signals & _ERRANDS and not later.signals & OUTRIGHT
        is_sequel = goes_on and not is_errand and not later.signals & _ASIDES
        if not (is_sequel or (not amid_work and _belongs(later, category, own[last]))):
            break
        last += 1
    run = own[first : last + 1]
    while len(run) > 1 and len(quote(run)) > _MAX_CHARS:
        del run[0 if run[-1] is anchor else -1]
    if amid_work:
        return run
    if anchor.speaker == ASSISTANT:
        return _occasion(category, run[0], other) + run
    return run + _remedy(category, run, other)


def points_back(sentence: Sentence) -> bool:
    """Whether it needs the sentence before it."""
    opening = sentence.text.lower().replace("’", "'").split(None, _PRONOUN_REACH + 1)
    words = [word.strip(_PUNCTUATION) for word in opening]
    if words[:2] == ["this", "is"] and any(word.endswith(":") for word in opening):
        return False  # "This is tech debt: ..." points ahead.
    clause_ends = (n for n, word in enumerate(opening, 1) if n >= _MIN_CLAUSE and word[-1] in ",;")
    reach = min(next(clause_ends, _PRONOUN_REACH), _PRONOUN_REACH)
    pairs = zip(words[:reach], [*words[1:], ""])
    return words[0] in _CONTINUING or any(a in _PRONOUNS and b not in _HERE for a, b in pairs)


def _belongs(sentence: Sentence, category: str, neighbour: Sentence) -> bool:
    """Whether it tells more of the same fact, and is neither an errand nor a fact of its own."""
    signals = sentence.signals
    if signals & _ASIDES or signals & OUTRIGHT - CLAIMS[category]:
        return False
    if signals & CLAIMS[category] and "fragment" not in signals:
        return "statement" in signals or not signals & _ERRANDS
    is_beside = sentence.paragraph == neighbour.paragraph
    return is_beside and "statement" in signals and not signals & _ERRANDS


def _occasion(category: str, opening: Sentence, prompt: list[Sentence]) -> list[Sentence]:
    """The prompt's sentence that a reply's fact needs: the fault, or what "it" stands for."""
    short = [sentence for sentence in prompt if len(sentence.text) <= _MAX_OCCASION_CHARS]
    faults = [s for s in short if s.signals & {"symptom", "slowness"} and category == "runbook"]
    if faults:
        return faults[:1]
    is_answer = len(prompt) == 1 and (category == "runbook" or points_back(opening))
    return [s for s in short if is_answer and "fragment" not in s.signals]


def _remedy(category: str, fault: list[Sentence], reply: list[Sentence]) -> list[Sentence]:
    """A runbook is useless without the cause or the fix, which the reply may be the one to give."""
    told = {"cause", "remedy"}
    if category != "runbook" or any(sentence.signals & told for sentence in fault):
        return []
    return [s for s in reply if s.signals & told and not s.signals & _ASIDES][:2]


def quote(sentences: list[Sentence]) -> str:
    """One line. A sentence that a line break ended gets a full stop."""
    stops = ["." * ("unpunctuated" in sentence.signals) for sentence in sentences[:-1]]
    return " ".join([sentence.text + stop for sentence, stop in zip(sentences, [*stops, ""])])


def clip(text: str) -> str:
    if len(text) <= _MAX_CHARS:
        return text
    # Cut between words: half a secret would get past the masking that follows.
    head = text[: _MAX_CHARS - 1]
    return (head.rpartition(" ")[0] or head) + "…"
