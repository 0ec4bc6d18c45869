"""Decide whether an exchange holds something worth remembering, with no model."""

from __future__ import annotations

from memhooks.capture import scoring
from memhooks.capture.reading import ASSISTANT, USER, Sentence, circumstances, read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.capture.exchange import Exchange

THRESHOLD = 0.5

_TEAM_CUE_SCORE = 0.8
_MIN_SCORE = 0.05
_MAX_ANCHORS = 4
_MIN_SUPPORT = 0.5
_MIN_TITLE_WORDS = 5
_MAX_EXCERPT_CHARS = 500
_MAX_LESSONS = 4


class Finding:
    __slots__ = ("category", "excerpt", "score")

    def __init__(self, category: str, score: float, excerpt: str) -> None:
        self.category = category
        self.score = score
        self.excerpt = excerpt


class Detection:
    __slots__ = ("findings", "urgent")

    def __init__(self, findings: list[Finding], urgent: list[str]) -> None:
        self.findings = findings
        self.urgent = urgent


class _Candidate:
    __slots__ = ("anchor", "category", "nearby", "score")

    def __init__(self, category: str, anchor: Sentence, nearby: list[Sentence]) -> None:
        self.category = category
        self.anchor = anchor
        self.nearby = nearby
        self.score = 0.0


def detect(exchange: Exchange, extra_cues: dict[str, list[str]] | None = None) -> Detection:
    """The best finding of each category, best first. `extra_cues` are a team's literal phrases."""
    prompt, reply = read(exchange.prompt, USER), read(exchange.reply, ASSISTANT)
    overall = circumstances(exchange, prompt, reply)
    best = {found.category: found for found in _findings(_candidates(prompt, reply), overall)}
    for found in _team_findings(prompt + reply, extra_cues or {}):
        if found.category not in best or best[found.category].score < found.score:
            best[found.category] = found
    findings = sorted(best.values(), key=lambda found: -found.score)
    return Detection(findings, _urgent(findings, prompt + reply, overall))


def lessons(exchange: Exchange) -> list[str]:
    """The sentences of a finished task's reply that state a lesson, pattern or resolved error."""
    found = [_clip(line.text) for line in read(exchange.reply, ASSISTANT) if _teaches(line)]
    return list(dict.fromkeys(found))[:_MAX_LESSONS]


def _teaches(sentence: Sentence) -> bool:
    signals = sentence.signals
    if "statement" not in signals or not signals.isdisjoint(("trivial", "narration")):
        return False
    return (
        not signals.isdisjoint(("lesson", "cause", "gotcha", "recurrence", "convention"))
        or {"symptom", "reason"} <= signals
        or ("remedy" in signals and not signals.isdisjoint(("symptom", "verified")))
    )


def _candidates(prompt: list[Sentence], reply: list[Sentence]) -> list[_Candidate]:
    """For each category, the few sentences that say most for it by themselves."""
    places = [
        (own, index, other)
        for own, other in ((prompt, reply), (reply, prompt))
        for index, sentence in enumerate(own)
        if sentence.signals.isdisjoint(("question", "narration"))
    ]
    candidates = []
    for category in scoring.CATEGORIES:
        supported = [(scoring.support(category, place[0][place[1]]), place) for place in places]
        supported.sort(key=lambda pair: -pair[0])
        candidates += [
            _Candidate(category, own[index], scoring.surroundings(own, index, other))
            for support, (own, index, other) in supported[:_MAX_ANCHORS]
            if support >= _MIN_SUPPORT
        ]
    return candidates


def _findings(candidates: list[_Candidate], overall: set[str]) -> list[Finding]:
    """Take the best candidate, then rescore the rest without its sentences: one fact, once."""
    findings = []
    while candidates:
        for candidate in candidates:
            shares = scoring.evidence(candidate.anchor, candidate.nearby, overall)
            candidate.score = scoring.score(candidate.category, shares)
        best = max(candidates, key=lambda candidate: candidate.score)
        if best.score < _MIN_SCORE:
            break
        used = _carriers(best)
        excerpt = _clip(" ".join(sentence.text for sentence in used))
        findings.append(Finding(best.category, best.score, excerpt))
        candidates = [
            _Candidate(rest.category, rest.anchor, [s for s in rest.nearby if s not in used])
            for rest in candidates
            if rest.category != best.category and rest.anchor not in used
        ]
    return findings


def _carriers(candidate: _Candidate) -> list[Sentence]:
    """The anchor and up to two sentences that back it, led by one that can serve as a title."""
    category = candidate.category
    backing = [
        sentence
        for sentence in candidate.nearby
        if not sentence.is_question and scoring.support(category, sentence) >= _MIN_SUPPORT
    ]
    strongest = sorted(backing, key=lambda sentence: -scoring.support(category, sentence))[:2]
    chosen = [candidate.anchor, *(sentence for sentence in backing if sentence in strongest)]
    return sorted(chosen, key=lambda sentence: len(sentence.text.split()) < _MIN_TITLE_WORDS)


def _team_findings(sentences: list[Sentence], extra_cues: dict[str, list[str]]) -> list[Finding]:
    findings = []
    for category, phrases in extra_cues.items():
        folded = [_fold(phrase) for phrase in phrases if phrase.strip()]
        if category not in scoring.CATEGORIES or not folded:
            continue
        for sentence in sentences:
            text = _fold(sentence.text)
            if not sentence.is_question and any(_holds(text, phrase) for phrase in folded):
                findings.append(Finding(category, _TEAM_CUE_SCORE, _clip(sentence.text)))
                break
    return findings


def _fold(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


def _holds(text: str, phrase: str) -> bool:
    """Does the phrase start a word of the text? Scripts without case may have no word breaks."""
    start = text.find(phrase)
    while start > 0 and phrase[0].islower() and text[start - 1].islower():
        start = text.find(phrase, start + 1)
    return start >= 0


def _urgent(findings: list[Finding], sentences: list[Sentence], overall: set[str]) -> list[str]:
    fired = {found.category for found in findings if found.score >= THRESHOLD}
    stated = {
        signal
        for sentence in sentences
        if sentence.signals.isdisjoint(("question", "hedge", "explain", "textbook", "chore"))
        for signal in sentence.signals
    }
    was_fixed = "recovered" in overall or not stated.isdisjoint(("verified", "remedy"))
    is_explaining = "only_asks" in overall and not fired
    patterns = {
        "critical_decision": "decision" in fired and not stated.isdisjoint(("design", "critical")),
        "error_resolved": "runbook" in fired
        and was_fixed
        and ("recovered" in overall or any("symptom" in line.signals for line in sentences)),
        "breaking_change": "breaking" in stated and not is_explaining,
        "security_issue": "security" in stated and not is_explaining,
    }
    return [name for name, is_present in patterns.items() if is_present]


def _clip(text: str) -> str:
    if len(text) <= _MAX_EXCERPT_CHARS:
        return text
    # Cut between words: half a secret would get past the masking that follows.
    head = text[: _MAX_EXCERPT_CHARS - 1]
    return (head.rpartition(" ")[0] or head) + "…"
