"""Whether a record says what an excerpt says. In doubt, no: a double costs less than a loss."""

from __future__ import annotations

import re

from memhooks.records.record import Record
from memhooks.search.terms import fields_of, terms_of

SAME_FACT_SHARE = 0.9
# How a fact was announced is no part of it.
ANNOUNCING = "decided decision chose agreed go use need instead rather always never prefer"
REJECTED = (
    r"(?i)\b(?:instead of|rather than|not|never|over|no longer|don't|avoid|stop)"
    r"(?: us(?:e|ing))? +([\w.+#-]+)"
)


def says(record: Record, excerpt: str, least_share: float = SAME_FACT_SHARE) -> bool:
    return share_in(record, excerpt) >= least_share and not _is_reversed(record, excerpt)


def share_in(record: Record, excerpt: str) -> float:
    """The share of the excerpt's terms that the record has too."""
    terms = _terms(excerpt)
    held = " ".join(fields_of(record.document())).split()
    return len(terms.intersection(held)) / max(len(terms), 1)


def _is_reversed(record: Record, excerpt: str) -> bool:
    """A reversal has the same words: A instead of B, then B instead of A."""
    alternatives = record.content.get("alternatives") or []
    theirs = _rejected(f"{record.title}. {record.gist()}")
    theirs |= _terms(" ".join(each["option"] for each in alternatives)) - _terms(record.title)
    ours = _rejected(excerpt)
    return bool(ours & (_terms(record.title) - theirs) or (theirs and ours and not ours & theirs))


def _rejected(text: str) -> set[str]:
    return _terms(" ".join(re.findall(REJECTED, text)))


def _terms(text: str) -> set[str]:
    return set(terms_of(text).split()) - set(terms_of(ANNOUNCING).split())
