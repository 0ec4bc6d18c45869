"""What a memory says about the code: the paths that it cites and the names that it quotes."""

from __future__ import annotations

import re
from functools import cached_property
from hashlib import sha256

from memhooks.records.document_file import DocumentFile
from memhooks.records.record import texts
from memhooks.staleness import departures
from memhooks.text import markdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from memhooks.records.document_file import Memory

# A task or a rule is out of date once its subject is gone, whatever its words.
LITERAL = ("tech_debt", "runbook", "constraint")
ADDRESS = re.compile(r"\b[a-z]{2,10}://\S+")
NEW_BLOCK = re.compile(r"\s*(?:$|[#|]|[-*+]\s|\d+[.)]\s)")
# A backtick, a slash, or a dot before a letter.
SIGN_OF_A_CLAIM = re.compile(r"[`/\\.](?<!\.(?![A-Za-z]))")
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
        paths, names = _cited(_paragraphs(_citing_part(text)))
        self.paths = list(dict.fromkeys([*self.listed, *paths]))
        self.names = list(dict.fromkeys(names))

    @staticmethod
    def of(memory: Memory) -> Claims:
        if isinstance(memory, DocumentFile):
            return Claims(memory.claimed_text)
        return Claims.of_fields(memory.data)

    @staticmethod
    def of_fields(record: dict[str, Any]) -> Claims:
        """What was considered and not chosen says nothing about the code."""
        content = {key: value for key, value in record["content"].items() if key != "alternatives"}
        text = "\n\n".join(texts([record.get("title"), content]))
        return Claims(text, texts(record.get("related_files")), record["category"] in LITERAL)

    @property
    def text_hash(self) -> str:
        """Changes with the words. Their spacing and order do not count: formatters sort keys."""
        words = " ".join(sorted(self._text.split()))
        return sha256(words.encode(errors="replace")).hexdigest()[:8]

    @cached_property
    def departing(self) -> set[str]:
        """The paths and names that the memory tells of as going, past, or not chosen."""
        if self._is_literal:
            return set()
        paragraphs = _paragraphs(self._text)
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
    fixed = path.partition("*")[0].partition("?")[0]
    return path if fixed == path else fixed[: fixed.rfind("/") + 1]


def _citing_part(text: str) -> str:
    """Most paragraphs cite nothing. Only a code block's fences reach from one to another."""
    if "```" in text or "~~~" in text:
        return text
    return "\n\n".join(filter(SIGN_OF_A_CLAIM.search, text.split("\n\n")))


def _paragraphs(text: str) -> list[str]:
    """With wrapped lines joined. A heading, a list's item and a table's row each are one.

    A code block is an example, and is left out.
    """
    blocks: list[list[str]] = [[]]
    for line, fenced in markdown.with_fences(text.splitlines()):
        if fenced or NEW_BLOCK.match(line):
            blocks.append([])
        if not fenced:
            blocks[-1].append(line.strip())
            if markdown.heading(line)[0]:
                blocks.append([])
    joined = (" ".join(block) for block in blocks if block)
    plain = (ADDRESS.sub(" ", each) if "://" in each else each for each in joined)
    return list(filter(None, map(str.strip, plain)))


def _cited(paragraphs: list[str]) -> tuple[list[str], list[str]]:
    """The paths, and the names."""
    citing = list(filter(SIGN_OF_A_CLAIM.search, paragraphs))
    spans = (span for paragraph in citing for span in CODE_SPAN.findall(paragraph))
    paths = [path for paragraph in citing for path in _paths(paragraph)]
    return paths, [name for span in spans for name in _names(span)]


def _paths(text: str) -> list[str]:
    """Whatever could be a path. Only what the repository has held will count as one."""
    spans = CODE_SPAN.findall(text)
    paths = [span for span in spans if "/" in span or FILE_ENDING.search(span)]
    paths += filter(FILE_WITHOUT_ENDING.fullmatch, spans)
    likely = " ".join(filter(SIGN_OF_A_CLAIM.search, text.split()))
    for word in PATH_WORD.findall(likely):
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
