"""What a memory says about the code: the paths that it cites and the names that it quotes."""

from __future__ import annotations

import re

from memhooks.text import markdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

CODE_SPAN = re.compile(r"`([^`\n]{1,300})`")
ADDRESS = re.compile(r"\b[a-z]{2,10}://\S+")
PATH_WORD = re.compile(r"[\w.@+*/\\-]+")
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
SHORTEST_NAME = 3
LONGEST_WORD = 300
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[。！？]")
NEW_BLOCK = re.compile(r"\s*(?:$|[#|]|[-*+]\s|\d+[.)]\s)")


class Claims:
    def __init__(self, text: str, listed: Iterable[str] = ()) -> None:
        """`listed` are paths that the memory gives as such, from the project's root."""
        self.listed = list(dict.fromkeys(filter(None, map(cited_path, listed))))
        paths = list(self.listed)
        names: list[str] = []
        for sentence in _sentences(text):
            paths += _paths(sentence)
            names += (name for span in CODE_SPAN.findall(sentence) for name in _names(span))
        self.paths = list(dict.fromkeys(paths))
        self.names = list(dict.fromkeys(names))


def cited_path(text: str) -> str:
    """A path with forward slashes. A glob stands for the folder that it starts with."""
    path = text.strip().replace("\\", "/").removeprefix("./")
    fixed = re.split(r"[*?]", path)[0]
    return path if fixed == path else fixed[: fixed.rfind("/") + 1]


def _sentences(text: str) -> list[str]:
    """The prose, with wrapped lines joined. A code block is an example, and claims nothing."""
    blocks: list[list[str]] = [[]]
    for line, fenced in markdown.with_fences(text.splitlines()):
        if fenced or NEW_BLOCK.match(line):
            blocks.append([])
        if not fenced:
            blocks[-1].append(line.strip())
    prose = (ADDRESS.sub(" ", " ".join(block)) for block in blocks)
    return [sentence for block in prose for sentence in SENTENCE_END.split(block)]


def _paths(sentence: str) -> list[str]:
    """Whatever could be a path. Only what the repository has held will count as one."""
    spans = CODE_SPAN.findall(sentence)
    paths = [span for span in spans if "/" in span or FILE_ENDING.search(span)]
    for word in PATH_WORD.findall(sentence):
        word = word.rstrip(".").strip("*").rstrip(".")
        is_file = FILE_ENDING.search(word[-LONGEST_WORD:])
        if len(word) < LONGEST_WORD and (is_file or word.endswith("/") or word.count("/") > 1):
            paths.append(word)
    return [path for path in map(cited_path, paths) if path.strip("./")]


def _names(span: str) -> list[str]:
    """In a longer piece of code, only what cannot be an ordinary word counts."""
    span = FILE_NAME.sub(" ", span)
    if reference := REFERENCE.fullmatch(span.strip()):
        names = NAME.findall(reference[1])
    else:
        code = re.sub(r"[\w.@-]*/[\w./@-]*", " ", span)
        names = [name for name in NAME.findall(code) if SHAPED_LIKE_CODE.search(name)]
    return [name for name in names if len(name) >= SHORTEST_NAME]
