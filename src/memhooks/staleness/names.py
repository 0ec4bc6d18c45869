"""Finding names in the code. Prose or a comment that mentions a name does not keep it alive."""

from __future__ import annotations

import re
from contextlib import closing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from memhooks.staleness.history import Change, History

    Reader = Callable[[Iterable[str]], Iterable[tuple[str, bytes]]]

NOT_CODE = re.compile(
    r"(?i)(?:^|/)(?:_memory/|\.claude/hooks/memhooks/|(?:changelog|changes|history|news|readme)"
    r"(?:\.txt)?$)|\.(?:md|mdx|mdc|markdown|rst|adoc|svg|map|log|lock|sum)$|-lock\.(?:json|yaml)$"
    # Drawings, exported data, and what tools write for themselves.
    r"|\.(?:excalidraw|drawio|[ct]sv|jsonl|ndjson|snap|tsbuildinfo)$"
)
TEST = re.compile(r"(?:^|[/_.-])(?:[Tt]ests?|testdata|spec|e2e)[/_.]|[a-z]Tests?[/.]")
# `def name`, `void name(`, `const name`; or `name =` and `name() {` at the start of a line.
DEFINITION = re.compile(
    rb"(?m)\b(?:def|fn|func?|function|class|struct|enum|interface|type|const|let|va[lr]|void)"
    rb" +([^\s(:=<{]+)|^(\w+)(?: *:?=|\(\) *\{)"
)
COMMENT_LINE = re.compile(rb"\n[ \t]*(?:#[ \t#]|//|/\*|\* |-- |<!--).*")
# Two patterns, because one that opens with fixed text is found much faster.
COMMENT_AFTER_CODE = (re.compile(rb"# (?<= # ).*"), re.compile(rb"// (?<= // ).*"))
# Splitting at spaces is many times faster than a pattern, so all else becomes a space first.
SEPARATORS_TO_SPACES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256)
)


def is_code(path: str) -> bool:
    return bool(path) and not NOT_CODE.search(path)


def without_comments(text: bytes) -> bytes:
    text = COMMENT_LINE.sub(b"\n", b"\n" + text)
    for comment in COMMENT_AFTER_CODE:
        text = comment.sub(b"", text)
    return text


class Names:
    """A set of names to look for, as whole words."""

    def __init__(self, names: Iterable[str]) -> None:
        wanted = {name.encode(errors="replace") for name in names}
        self._words = {name for name in wanted if b"-" not in name}
        self._hyphenated = {name: set(name.split(b"-")) for name in wanted - self._words}

    def in_text(self, text: bytes) -> set[str]:
        """Outside comments."""
        text = without_comments(text)
        words = set(text.translate(SEPARATORS_TO_SPACES).split())
        found = words & self._words
        for name, parts in self._hyphenated.items():
            if parts <= words and _has_whole(text, re.escape(name)):
                found.add(name)
        return {name.decode() for name in found}

    def by_blob(self, read: Reader, blobs: Iterable[str]) -> dict[str, set[str]]:
        """Those of the blobs that hold any of the names."""
        blobs = list(dict.fromkeys(filter(None, blobs)))
        found: dict[str, set[str]] = {}
        for blob, text in read(blobs) if (self._words or self._hyphenated) and blobs else ():
            if names := self.in_text(text):
                found.setdefault(blob, set()).update(names)
        return found

    def own_by_blob(
        self, history: History, changes: list[Change], found: dict[str, set[str]]
    ) -> dict[str, set[str]]:
        """Of the names `found` in the changed files, those that are the repository's own.

        Tests are full of sample text and other projects' names, so there only a definition counts.
        """
        outside_tests = {change.blob for change in changes if not TEST.search(change.path)}
        own = {blob: names for blob, names in found.items() if blob in outside_tests}
        if tests := found.keys() - outside_tests:
            for blob, text in history.contents(tests):
                own[blob] = self.in_text(b" ".join(map(b"".join, DEFINITION.findall(text))))
        return own


def _has_whole(text: bytes, name: bytes) -> bool:
    """The pattern opens with the name and looks back afterwards, which is much faster."""
    return bool(re.search(rb"%b(?![\w-])(?<!\w%b)(?<!\w-%b)" % (name, name, name), text))


def absent(history: History, names: set[str], likely_files: Iterable[str]) -> set[str]:
    """Those that no code at the head has. It reads the likely files first, and stops early."""
    paths = dict.fromkeys([*likely_files, *history.files])
    blobs = filter(None, (history.files.get(path) for path in paths if is_code(path)))
    wanted, left = Names(names), set(names)
    with closing(history.pieces(blobs)) as texts:
        while left and (found := next(texts, None)):
            left -= wanted.in_text(found[1])
    return left


def removers(history: History, gone: set[str]) -> dict[str, str]:
    """The commit that took each name's last use out."""
    wanted = Names(gone)
    commits: dict[str, str] = {}
    with closing(history.removed_text()) as removals:
        while len(commits) < len(gone) and (removal := next(removals, None)):
            commit, path, text = removal
            for name in wanted.in_text(text) if is_code(path) else ():
                commits.setdefault(name, commit)
    return commits
