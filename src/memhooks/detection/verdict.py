"""What overrules the weights: a fact said plainly counts, and one in doubt does not.

While work goes on, nearly every sentence that sounds like a rule or a fix is about that work, and
ends up in the code. No weighing of words tells the few others apart.
"""

from __future__ import annotations

from memhooks.detection import excerpts
from memhooks.detection.claims import PLAIN, PLAIN_TOGETHER
from memhooks.detection.reading import USER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.reading import Sentence

PLAIN_SCORE = 0.7
# Below the default threshold, so a team that lowers it still gets these, best first.
DOUBTFUL_SHARE = 0.45

# A shorter remark of the assistant's is an aside while it tries something else.
_MIN_REPLY_WORDS = 10
_NOT_MEANT = frozenset(("hedge", "unsettled", "once", "recalled", "textbook", "wording"))
_NOT_ALONE = frozenset(("pointer", "local_path", "ticked", "review", "musing", "long_sentence"))
# An assistant's "always" describes code, and amid work its "we decided" repeats the user.
_USERS_ALONE = frozenset(("plain_rule", "plain_decision", "plain_memo"))


def settled(score: float, is_plain: bool, is_doubtful: bool) -> float:
    if is_plain:
        return max(score, PLAIN_SCORE)
    return score * DOUBTFUL_SHARE if is_doubtful else score


def is_plain(category: str, anchor: Sentence, passage: list[Sentence], overall: set[str]) -> bool:
    """Whether its author means it, says it in so many words, and names what it is about."""
    markers = anchor.signals & PLAIN[category]
    if anchor.speaker == USER:
        together = [each for each in PLAIN_TOGETHER.get(category, ()) if each <= anchor.signals]
        markers = markers.union(*together)
        is_own = "relayed" not in overall
    else:
        markers -= _USERS_ALONE
        if overall.isdisjoint(("working", "asks")):
            markers |= anchor.signals & PLAIN[category] & {"plain_decision"}
        is_sentence = len(anchor.text.split()) >= _MIN_REPLY_WORDS and anchor.text[-1] in ".!"
        is_own = is_sentence and "general_question" not in overall
    return (
        bool(markers)
        and is_own
        and anchor.signals.isdisjoint(_NOT_MEANT)
        and all(sentence.signals.isdisjoint(_NOT_ALONE) for sentence in passage)
        and not excerpts.points_back(passage[0])
    )


def is_doubtful(anchor: Sentence, overall: set[str]) -> bool:
    return "working" in overall or (anchor.speaker == USER and "relayed" in overall)
