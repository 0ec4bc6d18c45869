"""What a memory says about the code: the paths that it cites and the names that it quotes."""

from __future__ import annotations

import re
from functools import cached_property

from memhooks.staleness import departures, prose
from memhooks.text.sentences import sentences as split_sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

CODE_SPAN = re.compile(r"`([^`\n]{1,300})`")
# Web frameworks put brackets in paths: app/(shop)/[id]/page.tsx.
PATH_WORD = re.compile(r"(?:[\w.@+*/\\-]|(?<=/)(?:\[+[\w.-]+\]+|\([\w.-]+\)))+")
FILE_WITHOUT_ENDING = re.compile(
    r"\b(?:(?:Make|Docker|Container|Just|Proc|Gem|Rake|Jenkins|Vagrant|Pip)file|CODEOWNERS)\b"
)
FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,9}$")
NAME = re.compile(r"[^\W\d]\w*(?:-\w+)*")
# One name, alone or qualified, perhaps called: `--dry-run`, `Cart.total()`, `db::open(path)`.
REFERENCE = re.compile(r"[-@$*&.<]{0,2}(\w[\w-]*(?:(?:\.|::|#|->)\w+)*)(?:\(.*\)| ?/?>)?")
SHAPED_LIKE_CODE = re.compile(r"[^\W_]_|_[^\W_]|[a-z][A-Z]")
# `load_cart.py` is a file, whose name need not stand in any code.
FILE_NAME = re.compile(
    r"[\w.-]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|php|cs|[ch](?:pp)?|sh|sql|s?css|html|vue"
    r"|md|json|ya?ml|toml|tf)\b"
)
HOST = re.compile(r"(?<![\w.-])[a-z0-9.-]+\.(?:com|org|net|io)(?![\w.(])")
SHORTEST_NAME = 3
LONGEST_WORD = 300
ABOUT_TESTS = re.compile(r"(?i)(?<![a-z])(?:(?:py|conf|vi)?test|specs?\b|fixture|mock|e2e)")


class Claims:
    def __init__(self, text: str, listed: Iterable[str] = (), is_literal: bool = False) -> None:
        """`listed` are paths that the memory gives as such, from the project's root.

        If it `is_literal`, all that it cites is a claim, also what it tells of as going.
        """
        self._text = text
        self._is_literal = is_literal
        self.listed = list(dict.fromkeys(filter(None, map(cited_path, listed))))
        paths, names = _cited(prose.paragraphs(text))
        self.paths = list(dict.fromkeys([*self.listed, *paths]))
        self.names = list(dict.fromkeys(names))

    @cached_property
    def departing(self) -> set[str]:
        """The paths and names that the memory tells of as going, past, or not chosen."""
        if self._is_literal:
            return set()
        paragraphs = prose.paragraphs(self._text)
        found = {*self.paths, *self.names}.difference(*_cited(departures.about_today(paragraphs)))
        for thing in departures.said_to_go(paragraphs):
            # `Cart.total` goes, and `Cart` stays.
            found.update(_paths(thing), _names(thing.strip("`"))[-1:])
        return found.difference(self.listed)

    @cached_property
    def is_about_tests(self) -> bool:
        return any(map(ABOUT_TESTS.search, [self._text, *self.listed]))


def cited_path(text: str) -> str:
    """A path with forward slashes. A glob stands for the folder that it starts with."""
    path = text.strip().replace("\\", "/").removeprefix("./")
    fixed = re.split(r"[*?]", path)[0]
    return path if fixed == path else fixed[: fixed.rfind("/") + 1]


def _cited(paragraphs: list[str]) -> tuple[list[str], list[str]]:
    """The paths, and the names."""
    sentences = [sentence for each in paragraphs for sentence in split_sentences(each)]
    spans = (span for sentence in sentences for span in CODE_SPAN.findall(sentence))
    paths = [path for sentence in sentences for path in _paths(sentence)]
    return paths, [name for span in spans for name in _names(span)]


def _paths(sentence: str) -> list[str]:
    """Whatever could be a path. Only what the repository has held will count as one."""
    spans = CODE_SPAN.findall(sentence)
    paths = [span for span in spans if "/" in span or FILE_ENDING.search(span)]
    paths += filter(FILE_WITHOUT_ENDING.fullmatch, spans)
    for word in PATH_WORD.findall(sentence):
        word = word.rstrip(".").strip("*").rstrip(".")
        is_file = FILE_ENDING.search(word[-LONGEST_WORD:])
        if len(word) < LONGEST_WORD and (is_file or word.endswith("/") or word.count("/") > 1):
            paths.append(word)
    # /login is an address and /tmp/ is the system's, but /src/cart.py is a link from the root.
    own = (path for path in map(cited_path, paths) if path[:1] != "/" or FILE_ENDING.search(path))
    return [path for path in own if path.strip("./")]


def _names(span: str) -> list[str]:
    """In a longer piece of code, only what cannot be an ordinary word counts."""
    span = FILE_WITHOUT_ENDING.sub(" ", HOST.sub(" ", FILE_NAME.sub(" ", span)))
    if reference := REFERENCE.fullmatch(span.strip()):
        names = NAME.findall(reference[1])
    else:
        code = re.sub(r"[\w.@-]*/[\w./@-]*", " ", span)
        names = [name for name in NAME.findall(code) if SHAPED_LIKE_CODE.search(name)]
    return [name for name in names if len(name) >= SHORTEST_NAME]
