"""How surely a sentence states a fact of a category: said plainly, implied, or in doubt.

While work goes on, nearly every sentence that sounds like a rule or a fix is about that work, and
ends up in the code. Words do not tell the few others apart, so those are left to learning.
"""

from __future__ import annotations

from memhooks.detection import excerpts
from memhooks.detection.claims import (
    BACKING,
    CLAIMS,
    OUTRIGHT,
    PLAIN,
    PLAIN_TOGETHER,
    TOLD_TOGETHER,
)
from memhooks.detection.reading import USER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.detection.reading import Sentence

PLAIN_SCORE = 0.7
# For one that is nearly as plain, in an exchange that is about nothing else.
TALK_SCORE = 0.6
# An implied fact gets this for each sign of it, and stays below the default threshold. A team that
# lowers that still gets these, best first.
SIGN_SCORE, IMPLIED_SCORE = 0.09, 0.45
# A question, a plan of work and a heading state nothing.
_NO_STATEMENT = frozenset(("question", "narration", "lead_in"))

# A shorter remark of the assistant's is an aside while it tries something else.
_MIN_REPLY_WORDS = 10
_MAX_COMPOSED_WORDS = 22
_NOT_SURE = frozenset(("hedge", "unsettled", "recalled", "textbook"))
_NOT_MEANT = _NOT_SURE | {"once", "wording"}
_NOT_ALONE = frozenset(
    ("pointer", "local_path", "ticked", "review", "musing", "long_sentence", "buried")
)
_TRIFLING = frozenset(("trivial", "slip", "chore", "unpunctuated"))
_OF_THE_MOMENT = frozenset(("wish", "feature", "passing", "explain", "chore"))
_USERS_ALONE = frozenset(("plain_rule", "plain_memo", "plain_steps"))
_USERS_ALONE_AT_WORK = _USERS_ALONE | {"plain_decision", "plain_pattern"}


def candidates(
    prompt: list[Sentence], reply: list[Sentence], overall: set[str]
) -> Iterator[tuple[float, str, list[Sentence]]]:
    """Each possible fact: its score, its category, and the passage that would be quoted."""
    for own, other in ((prompt, reply), (reply, prompt)):
        # One word, such as the "B" that picks an option, can back a fact but not state one.
        for anchor in (s for s in own if " " in s.text and s.signals.isdisjoint(_NO_STATEMENT)):
            for category in (name for name in CLAIMS if CLAIMS[name] & anchor.signals):
                passage = excerpts.passage(category, anchor, own, other, "working" in overall)
                yield _score(category, anchor, passage, overall), category, passage


def _score(category: str, anchor: Sentence, passage: list[Sentence], overall: set[str]) -> float:
    signals = {signal for sentence in passage for signal in sentence.signals}
    signs = len(signals & CLAIMS[category]) + len((signals | overall) & BACKING[category])
    if _is_plain(category, anchor, passage, overall):
        return PLAIN_SCORE + min(signs, 9) / 100  # The best backed category wins a sentence.
    is_talk = overall.isdisjoint(("working", "relayed", "pasted"))
    is_meant = anchor.signals.isdisjoint(_NOT_MEANT | _NOT_ALONE | _TRIFLING)
    if is_talk and is_meant and _is_outright(category, anchor, signals, overall):
        return TALK_SCORE + min(signs, 9) / 100
    return round(min(SIGN_SCORE * (signs + is_meant), IMPLIED_SCORE), 2)


def _is_outright(category: str, anchor: Sentence, passage: set[str], overall: set[str]) -> bool:
    """As in "Let's go with Fastify", or a reply that gives a cause with its fix."""
    if anchor.speaker != USER:
        is_textbook = "asks" in overall and category != "constraint"
        is_told = any(group <= passage | overall for group in TOLD_TOGETHER[category])
        return is_told and not is_textbook and passage.isdisjoint(_TRIFLING)
    is_implied = any(group <= anchor.signals for group in PLAIN_TOGETHER[category])
    return "asks" not in overall and (
        is_implied or bool(anchor.signals & CLAIMS[category] & OUTRIGHT)
    )


def _is_plain(category: str, anchor: Sentence, passage: list[Sentence], overall: set[str]) -> bool:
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
