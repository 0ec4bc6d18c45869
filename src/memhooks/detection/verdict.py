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
_MAX_COMPOSED_WORDS = 22
_NOT_SURE = frozenset(("hedge", "unsettled", "recalled", "textbook"))
_NOT_MEANT = _NOT_SURE | {"once", "wording"}
_NOT_ALONE = frozenset(
    ("pointer", "local_path", "ticked", "review", "musing", "long_sentence", "buried")
)
_OF_THE_MOMENT = frozenset(("wish", "feature", "passing", "explain", "chore"))
_USERS_ALONE = frozenset(("plain_rule", "plain_memo", "plain_steps"))
_USERS_ALONE_AT_WORK = _USERS_ALONE | {"plain_decision", "plain_pattern"}


def settled(score: float, is_plain: bool, is_doubtful: bool) -> float:
    if is_plain:
        return max(score, PLAIN_SCORE)
    return score * DOUBTFUL_SHARE if is_doubtful else score


def is_plain(category: str, anchor: Sentence, passage: list[Sentence], overall: set[str]) -> bool:
    """Whether its author means it, says it in so many words, and names what it is about."""
    is_said = _user_says if anchor.speaker == USER else _assistant_says
    # "We decided today" and "we decided to reword the errors" are meant all the same.
    doubts = _NOT_SURE if "plain_decision" in anchor.signals else _NOT_MEANT
    return (
        is_said(category, anchor, overall)
        and anchor.signals.isdisjoint(doubts)
        and all(sentence.signals.isdisjoint(_NOT_ALONE) for sentence in passage)
        and not excerpts.points_back(passage[0])
    )


def _user_says(category: str, anchor: Sentence, overall: set[str]) -> bool:
    signals = anchor.signals
    if category == "decision" and "plain_rule" in signals and "chosen" not in signals:
        return False  # "Use uv instead of pip from now on" is a preference.
    is_implied = any(group <= signals for group in PLAIN_TOGETHER[category])
    # In a hurried or rambling sentence, such signals meet by chance.
    is_composed = _is_composed(anchor.text) and signals.isdisjoint(_OF_THE_MOMENT)
    is_said = bool(signals & PLAIN[category]) or (is_implied and is_composed)
    return is_said and "relayed" not in overall and not {"fragment", "unpunctuated"} <= signals


def _is_composed(text: str) -> bool:
    return text[0].isupper() and text[-1] in ".!" and len(text.split()) <= _MAX_COMPOSED_WORDS


def _assistant_says(category: str, anchor: Sentence, overall: set[str]) -> bool:
    # Its "always" describes code, and its steps are for this once. Amid work or in an answer, its
    # "we decided" repeats the user.
    ignored = _USERS_ALONE if overall.isdisjoint(("working", "asks")) else _USERS_ALONE_AT_WORK
    is_sentence = len(anchor.text.split()) >= _MIN_REPLY_WORDS and anchor.text[-1] in ".!"
    is_said = bool(anchor.signals & PLAIN[category] - ignored)
    is_about_our_ui = category == "constraint" and "feature" in anchor.signals
    return is_said and is_sentence and not is_about_our_ui and "general_question" not in overall


def is_doubtful(anchor: Sentence, overall: set[str]) -> bool:
    return "working" in overall or (anchor.speaker == USER and "relayed" in overall)
