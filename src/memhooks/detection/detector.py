"""Decide whether an exchange holds something worth remembering, with no model."""

from __future__ import annotations

from memhooks.detection import excerpts, scoring
from memhooks.detection.claims import CLAIMS
from memhooks.detection.reading import ASSISTANT, USER, Sentence, circumstances, read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memhooks.detection.exchange import Exchange

THRESHOLD = 0.5

_TEAM_CUE_SCORE = 0.8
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


def detect(exchange: Exchange, extra_cues: dict[str, list[str]] | None = None) -> Detection:
    """The best finding of each category, best first. `extra_cues` are a team's literal phrases."""
    prompt, reply = read(exchange.prompt, USER), read(exchange.reply, ASSISTANT)
    overall = circumstances(exchange, prompt, reply)
    best = _findings(scoring.candidates(prompt, reply, overall))
    for found in _team_findings(prompt, reply, extra_cues or {}):
        if found.category not in best or best[found.category].score < found.score:
            best[found.category] = found
    findings = sorted(best.values(), key=lambda found: -found.score)
    # Somewhere in a turn of work, the words of any pattern turn up by chance.
    fired = " ".join([found.excerpt for found in findings if found.score >= THRESHOLD])
    telling = [s for s in prompt + reply if "working" not in overall or s.text in fired]
    return Detection(findings, _urgent(findings, telling, overall))


def _findings(candidates: Iterable[tuple[float, str, list[Sentence]]]) -> dict[str, Finding]:
    """The best candidate of each category. A sentence is quoted for one fact only."""
    findings: dict[str, Finding] = {}
    quoted: set[Sentence] = set()
    for score, category, passage in sorted(candidates, key=lambda candidate: -candidate[0]):
        if category not in findings and quoted.isdisjoint(passage):
            findings[category] = Finding(category, score, excerpts.clip(excerpts.quote(passage)))
            quoted.update(passage)
    return findings


def _team_findings(
    prompt: list[Sentence], reply: list[Sentence], extra_cues: dict[str, list[str]]
) -> list[Finding]:
    findings = []
    for category, phrases in extra_cues.items():
        folded = [_fold(phrase) for phrase in phrases if phrase.strip()]
        if category not in CLAIMS or not folded:
            continue
        for sentence in prompt + reply:
            text = _fold(sentence.text)
            if not sentence.is_question and any(_holds(text, phrase) for phrase in folded):
                own = prompt if sentence.speaker == USER else reply
                quoted = excerpts.quote(excerpts.passage(category, sentence, own, [], True))
                findings.append(Finding(category, _TEAM_CUE_SCORE, excerpts.clip(quoted)))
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
