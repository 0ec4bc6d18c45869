"""One thing that the model proposes, once the evidence has been found to bear it out."""

from __future__ import annotations

from memhooks.core.errors import MemError
from memhooks.learning import evidence
from memhooks.learning.digest import WORDS
from memhooks.records.captures import nearest
from memhooks.records.comparison import SAME, relation
from memhooks.records.record import plain
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.learning.request import Request
    from memhooks.records.record import Record

LONGEST_LESSON = 400
# A reworded lesson has about this share of its terms in common with the first wording.
REWORDED_SHARE = 0.7


class Proposal:
    """Making one raises MemError, with the cause, if it must not be carried out."""

    def __init__(self, given: dict[str, Any], request: Request) -> None:
        self._request = request
        self.given = given
        self.action: str = given.get("op", "add")
        # Empty where a known lesson keeps its wording.
        self.text = one_line(plain(given.get("text", "")))
        self.quoted = evidence.located(given.get("quotes", []), request.passages)
        self.named = [] if self.action == "add" else self._known(given.get("ids", []))
        _require(self.quoted or self.action == "merge", "no quote of it is real")
        _require(self.named or self.action in ("add", "replace"), "it names no known lesson")
        # Where the quotes were found decides this, whatever the model says.
        self.source: str = self.quoted[0][1].source if self.quoted else _source(self.named[0])
        is_alike = all(_source(each) == self.source for each in self.named)
        _require(is_alike or (self.quoted and self.source == WORDS), "only a person can change it")
        if self.action == "retire":
            self.text = f"This no longer holds: {self.named[0].title}"
            self._require_support(self.named[0].statement())
        elif self.text or self.action != "again":
            _require(0 < len(self.text) <= LONGEST_LESSON, "it is not one sentence")
            self._require_support(self.text)
        elif not is_alike:  # The person's words are about to vouch for a note or a failure.
            self._require_support(self.named[0].statement())
        unwanted = (relation(self.text, each, REWORDED_SHARE) for each in request.dismissed)
        _require(not self.text or SAME not in unwanted, "it was dismissed")
        if self.action == "add" and (twins := self._twins()):
            _require(self.source == WORDS, "it is known")
            self.action, self.named, self.text = "again", twins, ""

    def _known(self, names: list[str]) -> list[Record]:
        """As they are now: a person or an earlier part of the answer may have changed them."""
        known, store = self._request.known, self._request.store
        ids = (known[name].id for name in names if name in known)
        records = [store.find(each) for each in ids if store.paths_of(each)]
        _require(not any(each.is_dismissed for each in records), "it was dismissed")
        return [each for each in records if each.status == "active"]

    def _require_support(self, text: str) -> None:
        passages = [passage for _, passage in self.quoted]
        held = " ".join(each.statement() for each in self.named if _source(each) == self.source)
        if self.action == "merge":
            is_supported = evidence.supports(held, text, self._request.passages)
        elif self.source == WORDS:
            said = " ".join(passage.quotable for passage in passages)
            sessions = {passage.session for passage in passages}
            around = [each for each in self._request.passages if each.session in sessions]
            is_supported = evidence.supports(said, text, around, held)
        else:
            is_supported = evidence.supports(" ".join(each.text for each in passages), text, [])
        _require(is_supported, "its quotes do not say that")

    def _twins(self) -> list[Record]:
        near = (each for each in nearest(self._request.store, self.text) if not each.is_raw_capture)
        return [each for each in near if not each.source and relation(self.text, each) == SAME][:1]


def _source(record: Record) -> str:
    """What a person has written or reviewed counts as their words."""
    return str(record.lesson.get("source", WORDS)) if record.unreviewed else WORDS


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise MemError(cause)
