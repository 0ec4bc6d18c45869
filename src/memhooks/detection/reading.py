"""Read an exchange into sentences, each with its speaker and the signals that it carries."""

from __future__ import annotations

from memhooks.detection import prose
from memhooks.detection.cues import Cues

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.exchange import Exchange, ToolCall

USER, ASSISTANT = 0, 1

_QUESTION_MARKS = ("?", "？", "؟")
# A question asserts nothing, but it still shows what the exchange is about.
_KEPT_IN_QUESTIONS = frozenset(
    (
        *("symptom", "ops", "design", "local", "slip", "checker"),
        *("explain", "theory", "recalled", "chore", "chatter", "wording", "hedge"),
        *("review", "musing", "wish", "feature", "progress"),
    )
)
_MIN_STATEMENT_WORDS = 6
_LONG_MESSAGE_SENTENCES = 10
_LONG_MESSAGE_CHARS = 1000
_LONG_SENTENCE_CHARS = 220
_PASTED_CHARS = 200
_OWN_ENDS = 4
# A turn with a longer reply, or more tool calls, is work rather than talk.
_TALK_CHARS = 400
_TALK_CALLS = 3
_TYPESET = ("—", "**", "→", "§", "\n## ", "⏺")
_LOCAL_PATHS = ("/Users/", "/home/", "/tmp/", "/var/folders/", ":\\", "~/", "localhost:")

_loaded: list[Cues] = []


class Sentence:
    __slots__ = ("is_question", "paragraph", "position", "signals", "speaker", "text")

    def __init__(
        self, text: str, speaker: int, position: int, paragraph: int, signals: set[str]
    ) -> None:
        self.text = text
        self.speaker = speaker
        self.position = position
        self.paragraph = paragraph
        self.signals = signals
        self.is_question = "question" in signals


def read(message: str, speaker: int) -> list[Sentence]:
    if not _loaded:
        _loaded.append(Cues())
    sentences = []
    for position, (paragraph, text) in enumerate(prose.numbered_sentences(message)):
        signals = _with_mood(text, speaker, _loaded[0].signals(text)) | _of_form(text)
        sentences.append(Sentence(text, speaker, position, paragraph, signals))
    if speaker == USER and _is_long(sentences):
        # The middle of a long prompt is a pasted text or a specification.
        for sentence in sentences[_OWN_ENDS:-_OWN_ENDS]:
            sentence.signals.add("buried")
    return sentences


def _is_long(message: list[Sentence]) -> bool:
    chars = sum([len(sentence.text) for sentence in message])
    return len(message) > _LONG_MESSAGE_SENTENCES or chars > _LONG_MESSAGE_CHARS


def _of_form(text: str) -> set[str]:
    """Signals that lie in a sentence's punctuation and symbols, which cues do not see."""
    marks = {
        "lead_in": text.endswith(":"),
        "unpunctuated": text[-1].isalnum(),
        "musing": "..." in text,
        "review": "⚠" in text,
        "ticked": text[0] in "✅❌✓✔❓(",
        "local_path": any(mark in text for mark in _LOCAL_PATHS),
        "much_code": text.count("`") > 4,
        "fragment": text.count(" ") < 3,
        "long_sentence": len(text) > _LONG_SENTENCE_CHARS,
    }
    return {signal for signal, is_there in marks.items() if is_there}


def _with_mood(text: str, speaker: int, signals: set[str]) -> set[str]:
    """The signals that stand, given that the sentence asks, wonders, orders or states."""
    if speaker == USER:
        signals.discard("narration")
    if "memo" in signals:
        signals.discard("task")
    is_question = text.rstrip("\"')!").endswith(_QUESTION_MARKS) or (
        speaker == USER and "asking" in signals and not text.endswith((".", "!"))
    )
    if is_question and speaker == USER and "polite" in signals and "explain" not in signals:
        is_question = False  # "Could you always…?" is an order.
    if is_question:
        signals = (signals & _KEPT_IN_QUESTIONS) | {"question"}
    elif "hedge" in signals or "unsettled" in signals:
        signals -= {"chosen", "decided", "course"}
    elif len(text.split()) >= _MIN_STATEMENT_WORDS and signals.isdisjoint(
        ("chore", "explain", "task", "wording", "polite")
    ):
        signals.add("statement")
    return signals


def circumstances(exchange: Exchange, prompt: list[Sentence], reply: list[Sentence]) -> set[str]:
    """Signals of the exchange as a whole."""
    found = set()
    if prompt and all(sentence.is_question for sentence in prompt):
        found.add("only_asks")
    asked = [s for s in prompt if s.is_question or "explain" in s.signals]
    if asked and all(s.signals.isdisjoint(("local", "symptom")) for s in asked):
        found.add("general_question")
    statements = sum("statement" in sentence.signals for sentence in prompt)
    if statements >= 2 and not _is_long(prompt):
        found.add("informs")
    elif not statements:
        found.add("no_news")
        if prompt and "task" in prompt[0].signals:
            found.add("errand")
    if _is_long(prompt) or _is_work(exchange):
        found.add("working")
    if _is_relayed(exchange.prompt, prompt):
        found.add("relayed")
    if len(exchange.prompt) - sum([len(sentence.text) for sentence in prompt]) > _PASTED_CHARS:
        found.add("pasted")
    if any(sentence.is_question for sentence in prompt):
        found.add("asks")
    if _recovered(exchange.calls):
        found.add("recovered")
    return found


def _is_work(exchange: Exchange) -> bool:
    """An edit that makes a failing command pass is a fix, which a short reply is about."""
    calls = exchange.calls
    has_edited = any(call.kind in ("write", "edit") for call in calls) and not _recovered(calls)
    return has_edited or len(calls) > _TALK_CALLS or len(exchange.reply) > _TALK_CHARS


def _is_relayed(text: str, prompt: list[Sentence]) -> bool:
    """Whether a prompt passes on a review, a plan or another agent's words. Few people type so."""
    is_typeset = len(text) > _TALK_CHARS and any(mark in text for mark in _TYPESET)
    return is_typeset or any("review" in sentence.signals for sentence in prompt)


def _recovered(calls: list[ToolCall]) -> bool:
    """Did a command fail, and then pass after something else was done?"""
    failed_at: dict[str, int] = {}
    last_change = -1
    for index, call in enumerate(calls):
        if call.kind == "shell":
            program = " ".join(call.target.rpartition("&&")[2].split(None, 2)[:2])
            if call.failed:
                failed_at.setdefault(program, index)
            elif failed_at.get(program, index) < last_change:
                return True
        if not call.failed and call.kind in ("shell", "write", "edit"):
            last_change = index
    return False
