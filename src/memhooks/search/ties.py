"""Which memories point at a file, and how closely."""

from __future__ import annotations

from .paths import folders_above, matches, module_name, normal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from .database import Database
    from .results import Hit

_STRENGTHS = {"file": 2.0, "glob": 1.0, "folder": 1.0, "text": 1.0}
_SPARE_CANDIDATES = 40
# A prompt that scores this much with a memory doubles its place.
_DOUBLING_SCORE = 5
# Far above any term of the prompt, so that the passage that names the file is the one shown.
_NAME_WEIGHT = 100.0


class Tie:
    """The closest link from one memory to some files; `strength` adds up over the files."""

    def __init__(self, link: str, cited: str, strength: float) -> None:
        self.link = link
        self.cited = cited
        self.strength = strength


def about_files(
    database: Database,
    files: Iterable[str],
    prompt: str,
    limit: int,
    skip_groups: Collection[str],
) -> list[Hit]:
    """Ranked by how close their ties are, and by the prompt."""
    if not (ties := ties_to(database, files)):
        return []
    from .corpus import corpora
    from .match import Match
    from .query import Query
    from .terms import terms_of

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


def ties_to(database: Database, files: Iterable[str]) -> dict[int, Tie]:
    """By the id of the memory's entry. A path with a final slash stands for all in that folder."""
    ties: dict[int, Tie] = {}
    for path, spelled in {normal(file): file for file in files}.items():
        closest: dict[int, Tie] = {}
        inside = _pointers_into(database, path) if spelled.endswith("/") else ()
        for number, link, cited in (*_pointers_at(database, path), *inside):
            closest.setdefault(number, Tie(link, cited, _STRENGTHS[link]))
        for number, tie in closest.items():
            if ties.setdefault(number, tie) is not tie:
                ties[number].strength += tie.strength
    return ties


def _pointers_at(database: Database, path: str) -> Iterator[tuple[int, str, str]]:
    """The closest first."""
    for number, cited in database.pointers(path, "path"):
        yield number, "file", cited
    name = path.rpartition("/")[2]
    for number, named in database.pointers(name, "text"):
        # The text may give the path's end alone, or put a checkout's or a web address before it.
        is_end = f"/{path}".endswith(f"/{named}") or named == f"/{path}"
        if is_end or ("/" in path and named.endswith(f"/{path}")):
            yield number, "text", named.lstrip("/")
    for folder in reversed(folders_above(path)):
        globs = database.pointers(folder, "glob")
        fitting = {glob for glob in {glob for _, glob in globs} if matches(glob, path)}
        yield from ((number, "glob", glob) for number, glob in globs if glob in fitting)
        for number, cited in database.pointers(folder, "path"):
            yield number, "folder", cited
    for number, named in database.pointers(module_name(name), "module"):
        yield number, "text", named


def _pointers_into(database: Database, folder: str) -> Iterator[tuple[int, str, str]]:
    for kind, link in (("path", "file"), ("text", "text"), ("glob", "glob")):
        for number, cited in database.pointers_of_kind(kind):
            is_inside = kind != "glob" and cited.startswith(f"{folder}/")
            if is_inside or (kind == "glob" and matches(cited, folder, is_folder=True)):
                yield number, link, cited
