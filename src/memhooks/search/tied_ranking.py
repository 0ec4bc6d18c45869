"""Ranks the memories that are tied to a file or a command."""

from __future__ import annotations

from .corpus import corpora
from .match import Match
from .query import Query
from .terms import terms_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from .database import Database
    from .results import Hit
    from .ties import Tie

_SPARE_CANDIDATES = 40
# A prompt that scores this much with a memory doubles its place.
_DOUBLING_SCORE = 5
# Far above any term of the prompt, so that the passage that names the file is the one shown.
_NAME_WEIGHT = 100.0


def rank(
    database: Database,
    ties: dict[int, Tie],
    prompt: str,
    limit: int,
    skip_groups: Collection[str],
) -> list[Hit]:
    queries = {corpus.kind: Query(prompt, corpus) for corpus in corpora(database)}
    closest = sorted(ties, key=lambda number: -ties[number].strength)
    entries = database.entries(closest, skip_groups)
    matches = []
    for _, entry in zip(range(limit + _SPARE_CANDIDATES), entries):
        match = Match(entry, queries[entry.kind])
        match.score = (entry.weight + match.score / _DOUBLING_SCORE) * ties[entry.id].strength
        matches.append(match)
    matches.sort(key=lambda match: (-match.score, match.entry.path))
    hits = []
    for match in matches[: max(limit, 0)]:
        tie = ties[match.entry.id]
        name = terms_of(tie.cited.rpartition("/")[2]).split()
        match.weights.update(dict.fromkeys(name, _NAME_WEIGHT))
        hits.append(match.as_hit())
        hits[-1].link, hits[-1].cited = tie.link, tie.cited
    return hits
