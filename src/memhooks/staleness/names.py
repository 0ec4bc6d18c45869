"""Finding names in the code. Prose or a comment that mentions a name does not keep it alive."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from itertools import islice

from memhooks.staleness.history import BLOB_LIMIT, Change, History

# A huge file still keeps a name alive. Only its old versions are too many to read.
HUGE_LIMIT = 30 * BLOB_LIMIT
# For more names than this, searching for each costs more than it saves.
FEW_NAMES = 30
LONGEST_PATTERN = 20_000
NOT_CODE = re.compile(
    r"(?i)(?:^|/)(?:_memory/|\.claude/hooks/memhooks/|(?:changelog|changes|history|news|readme)"
    r"(?:\.txt)?$)|\.(?:md|mdx|mdc|markdown|rst|adoc|svg|map|log|lock|sum)$|-lock\.(?:json|yaml)$"
    # Drawings, exported data, and what tools write for themselves.
    r"|\.(?:excalidraw|drawio|[ct]sv|jsonl|ndjson|snap|tsbuildinfo|orig|rej|bak|patch|diff)$"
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


def own_code(path: str, text: bytes) -> bytes:
    """Tests are full of sample text and other projects' names, so there only definitions count."""
    return b" ".join(map(b"".join, DEFINITION.findall(text))) if TEST.search(path) else text


class Names:
    """A set of names to look for, as whole words."""

    def __init__(self, names: Iterable[str]) -> None:
        self._all = {name.encode(errors="replace") for name in names}
        self._words = {name for name in self._all if b"-" not in name}
        self._hyphenated = {name: set(name.split(b"-")) for name in self._all - self._words}

    def in_text(self, text: bytes) -> set[str]:
        """Outside comments."""
        if len(self._all) <= FEW_NAMES and not any(name in text for name in self._all):
            return set()
        text = without_comments(text)
        words = set(text.translate(SEPARATORS_TO_SPACES).split())
        found = words & self._words
        for name, parts in self._hyphenated.items():
            if parts <= words and _has_whole(text, re.escape(name)):
                found.add(name)
        return {name.decode() for name in found}

    def before_and_after(
        self, history: History, changes: list[Change]
    ) -> tuple[set[str], set[str]]:
        """Those that the changed files of code had, and those that they have now."""
        old = [change.old_blob for change in changes if is_code(change.old_path)]
        new = [change.blob for change in changes if is_code(change.path)]
        texts = history.contents([*old, *new] if self._all else [], HUGE_LIMIT)
        found = {blob: self.in_text(text) for blob, text in texts}
        before, after = ({n for blob in side for n in found.get(blob, ())} for side in (old, new))
        return before, after


def _has_whole(text: bytes, name: bytes) -> bool:
    """The pattern opens with the name and looks back afterwards, which is much faster."""
    return bool(re.search(rb"%b(?![\w-])(?<!\w%b)(?<!\w-%b)" % (name, name, name), text))


def committed_code(history: History, paths: Iterable[str]) -> Generator[tuple[str, bytes]]:
    """The path and text of each of these files that is code at the head."""
    by_blob = {history.files.get(path, ""): path for path in paths if is_code(path)}
    with closing(history.contents(by_blob, HUGE_LIMIT)) as texts:
        yield from ((by_blob[blob], text) for blob, text in texts)


def uncommitted_code(history: History) -> Generator[tuple[str, bytes]]:
    for path in filter(is_code, history.new_work):
        with suppress(OSError), open(os.path.join(history.git.root, path), "rb") as file:
            yield path, file.read(BLOB_LIMIT)


def absent(names: set[str], code: Generator[tuple[str, bytes]]) -> set[str]:
    """Those that none of the code has. It stops reading once it has found all."""
    left = set(names)
    wanted = Names(left)
    with closing(code):
        while left and (file := next(code, None)):
            if found := wanted.in_text(file[1]):
                left -= found
                wanted = Names(left)
    return left


def removers(history: History, gone: set[str], most_commits: int) -> dict[str, str]:
    """The commit that took each name's last use out."""
    commits: dict[str, str] = {}
    pattern = "|".join(sorted(gone))  # A name holds none of a pattern's signs.
    only_with_a_name = [f"-G{pattern}"] if len(pattern) < LONGEST_PATTERN else []
    with closing(history.changes(*only_with_a_name)) as log:
        for commit, changes in islice(log, most_commits):
            before, after = Names(gone - commits.keys()).before_and_after(history, changes)
            commits.update(dict.fromkeys(before - after, commit))
            if len(commits) == len(gone):
                break
    return commits
