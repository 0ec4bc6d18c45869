"""The facts of one turn that reach their thresholds, masked."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.settings import Settings
    from memhooks.detection.detector import Detection
    from memhooks.detection.exchange import Exchange

    # category, score, excerpt and key: a plain dict, as it waits in a file.
    Fact = dict[str, Any]

CATEGORIES = ("decision", "runbook", "constraint", "tech_debt", "preference")
SAVING = ("mem create", "mem update")
URGENT_TOGETHER = 2


class Turn:
    """An exchange, and the facts in it that reach their thresholds. If any do, it is masked."""

    def __init__(self, exchange: Exchange, settings: Settings) -> None:
        from memhooks.detection.detector import detect

        cues = {name: settings[f"triage.cues.{name}"] for name in CATEGORIES}
        detection = detect(exchange, cues)
        self.exchange = exchange
        if self._reach(detection, settings) and self._mask():
            detection = detect(exchange, cues)  # An excerpt might hold only a part of a secret.
        self.urgent = detection.urgent
        self.facts = [fact_of(*found) for found in self._reach(detection, settings)]
        if any(call.target.startswith(SAVING) and not call.failed for call in exchange.calls):
            self.facts = [{**fact, "turn_saved": True} for fact in self.facts]

    @property
    def is_urgent(self) -> bool:
        return len(self.urgent) >= URGENT_TOGETHER

    def _reach(self, detection: Detection, settings: Settings) -> list[tuple[str, str, float]]:
        wanted = [found for found in detection.findings if settings.is_captured(found.category)]
        reached = [f for f in wanted if f.score >= settings[f"triage.thresholds.{f.category}"]]
        if not reached and len(detection.urgent) >= URGENT_TOGETHER:
            reached = wanted[:1]
            if not detection.findings and settings.is_captured("constraint"):
                return [("constraint", opening(self.exchange.reply or self.exchange.prompt), 0.0)]
        return [(found.category, found.excerpt, found.score) for found in reached]

    def _mask(self) -> bool:
        from memhooks.text.secrets import mask

        before = (self.exchange.prompt, self.exchange.reply)
        self.exchange.prompt, self.exchange.reply = map(mask, before)
        return before != (self.exchange.prompt, self.exchange.reply)


def fact_of(category: str, excerpt: str, score: float) -> Fact:
    from hashlib import sha256

    key = sha256(" ".join(excerpt.casefold().split()).encode(errors="replace")).hexdigest()[:16]
    return {"category": category, "score": round(float(score), 2), "excerpt": excerpt, "key": key}


def opening(text: str) -> str:
    from memhooks.detection.prose import sentences
    from memhooks.text.wording import one_line

    return one_line(" ".join(sentences(text)[:3]), 500)
