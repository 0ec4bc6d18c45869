"""Decide whether an exchange holds something worth remembering, with no model."""

from __future__ import annotations

from memhooks.detection import excerpts, scoring, tone
from memhooks.detection.reading import ASSISTANT, USER, Sentence, circumstances, read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.exchange import Exchange

THRESHOLD = 0.5

_TEAM_CUE_SCORE = 0.8
_MIN_SCORE = 0.05
_MAX_ANCHORS = 3
_MIN_SECOND_FACT_SUPPORT = 2.0
_MAX_LESSONS = 4
_LONG = ("long_prompt", "long_reply")
_HIGH_STAKES = ("design", "critical", "breaking", "security", "ops")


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
    # The table of words knows short exchanges only.
    lean = tone.log_odds(prompt + reply) if overall.isdisjoint(_LONG) else 0.0
    if any("slip" in sentence.signals for sentence in reply):
        lean = min(lean, 0.0)  # A slip is told in the words of a real fault.
    weighed = _findings(_candidates(prompt, reply), overall, lean)
    best = {found.category: found for found in weighed}
    for found in _team_findings(prompt + reply, extra_cues or {}):
        if found.category not in best or best[found.category].score < found.score:
            best[found.category] = found
    findings = sorted(best.values(), key=lambda found: -found.score)
    return Detection(findings, _urgent(findings, prompt + reply, overall))


def lessons(exchange: Exchange) -> list[str]:
    """The sentences of a finished task's reply that state a lesson, pattern or resolved error."""
    found = [excerpts.clip(line.text) for line in read(exchange.reply, ASSISTANT) if _teaches(line)]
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
        # One word, such as the "B" that picks an option, can back a fact but not state one.
        if " " in sentence.text and sentence.signals.isdisjoint(("question", "narration"))
    ]
    candidates = []
    for category in scoring.CATEGORIES:
        known = scoring.WEIGHTS[category].keys()
        supported = [
            (scoring.support(category, own[index]), own, index, other)
            for own, index, other in places
            if not known.isdisjoint(own[index].signals)
        ]
        supported.sort(key=lambda place: -place[0])
        candidates += [
            _Candidate(category, own[index], scoring.surroundings(own, index, other))
            for _, own, index, other in supported[:_MAX_ANCHORS]
        ]
    return candidates


def _findings(candidates: list[_Candidate], overall: set[str], lean: float) -> list[Finding]:
    """Take the best candidate, then rescore the rest without its sentences: one fact, once."""
    findings = []
    while candidates:
        for candidate in candidates:
            shares = scoring.evidence(
                candidate.category, candidate.anchor, candidate.nearby, overall
            )
            own_lean = scoring.tone_for(candidate.category, candidate.anchor, lean)
            candidate.score = scoring.score(candidate.category, shares, own_lean)
        best = max(candidates, key=lambda candidate: candidate.score)
        if best.score < _MIN_SCORE:
            break
        used = excerpts.carriers(best.category, best.anchor, best.nearby)
        excerpt = excerpts.clip(" ".join(sentence.text for sentence in used))
        findings.append(Finding(best.category, best.score, excerpt))
        lean = min(lean, 0.0)  # The first fact explains the tone; another must stand by itself.
        candidates = [
            _Candidate(rest.category, rest.anchor, [s for s in rest.nearby if s not in used])
            for rest in candidates
            if rest.category != best.category
            and rest.anchor not in used
            and scoring.support(rest.category, rest.anchor) >= _MIN_SECOND_FACT_SUPPORT
        ]
    return findings


def _team_findings(sentences: list[Sentence], extra_cues: dict[str, list[str]]) -> list[Finding]:
    findings = []
    for category, phrases in extra_cues.items():
        folded = [_fold(phrase) for phrase in phrases if phrase.strip()]
        if category not in scoring.CATEGORIES or not folded:
            continue
        for sentence in sentences:
            text = _fold(sentence.text)
            if not sentence.is_question and any(_holds(text, phrase) for phrase in folded):
                findings.append(Finding(category, _TEAM_CUE_SCORE, excerpts.clip(sentence.text)))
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
    was_broken = (
        "recovered" in overall
        or not stated.isdisjoint(("cause", "security"))
        or any("symptom" in line.signals for line in sentences)
    )
    is_explaining = "only_asks" in overall and not fired
    # One sentence serves one finding, so a second pattern beside it may have none of its own.
    is_weighty = bool(fired) or not stated.isdisjoint(("breaking", "security"))
    is_second = is_weighty and stated.isdisjoint(("trivial", "slip", "recalled"))
    was_decided = "decision" in fired or (is_second and "chosen" in stated)
    says_resolved = "resolved" in stated or {"cause", "remedy", "symptom"} <= stated
    patterns = {
        "critical_decision": was_decided and not stated.isdisjoint(_HIGH_STAKES),
        "error_resolved": ("runbook" in fired and was_fixed and was_broken)
        or (is_second and says_resolved and not is_explaining),
        "breaking_change": "breaking" in stated and not is_explaining,
        "security_issue": "security" in stated and not is_explaining,
    }
    return [name for name, is_present in patterns.items() if is_present]
