"""One rules file, parsed: its CORE blocks, its imports, and the tags that do not pair."""

from __future__ import annotations

from memhooks.text import markdown

SIGNAL_HEADING = "memory signal"


class RulesFile:
    def __init__(self, path: str, lines: list[str]) -> None:
        self.path = path
        self.blocks: list[str] = []
        self.imports: list[tuple[int, str]] = []  # (line, target)
        self.problems: list[tuple[int, str]] = []  # (line, cause)
        self._visible: list[str] = []
        self._block: list[str] = []
        self._opened_at = 0
        self._in_comment = False
        skipped = len(markdown.front_matter(lines))
        if any("<!--" in line for line in lines[:skipped]):
            skipped = 0  # Two horizontal rules, not front matter.
        # The extra line shows whether a fence is still open at the end.
        *marked, (_, ends_in_fence) = markdown.with_fences([*lines[skipped:], ""])
        hidden_tag = 0
        for number, (line, fenced) in enumerate(marked, skipped + 1):
            if not fenced:
                hidden_tag = 0
            elif not hidden_tag and "<!--core-->" in "".join(line.lower().split()):
                hidden_tag = number
            if fenced and not self._in_comment:
                self._add(f"{line}\n")
            else:
                self._scan(number, line)
        if ends_in_fence and hidden_tag:
            self.problems.append((hidden_tag, "this tag is in a code fence that is never closed"))
        if self._opened_at:
            # Too many rules do less harm than none: the block runs to the end of the file.
            self.problems.append((self._opened_at, "<!-- CORE --> is never closed"))
            self._close()

    @property
    def text(self) -> str:
        """All of the file that the model is meant to read: no comments, no front matter."""
        return "".join(self._visible).strip()

    def _scan(self, number: int, line: str) -> None:
        if not self._in_comment and "<!--" not in line and "@" not in line:
            self._add(f"{line}\n")
            return
        plain = markdown.outside_code_spans(line)
        position, has_text = 0, False
        while True:
            if self._in_comment:
                end = plain.find("-->", position)
                if end < 0:
                    break
                self._in_comment, position = False, end + 3
            start = plain.find("<!--", position)
            stop = start if start >= 0 else len(line)
            if line[position:stop].strip():
                has_text = True
                self._add(line[position:stop])
                self._note_imports(number, plain[position:stop])
            if start < 0:
                break
            end = plain.find("-->", start + 2)
            if end >= 0:
                self._tag(number, "".join(plain[start + 4 : end].lower().split()).strip("-"))
                position = end + 3
            elif has_text:
                self._add(line[start:])  # As in Markdown, only a line's start opens a long comment.
                break
            else:
                self._in_comment = True
                break
        if has_text:
            self._add("\n")

    def _add(self, text: str) -> None:
        self._visible.append(text)
        if self._opened_at:
            self._block.append(text)

    def _note_imports(self, number: int, text: str) -> None:
        for word in text.replace("\\ ", "\0").split():
            target = word.strip("*_").partition("#")[0].replace("\0", " ")
            if target.startswith("@") and len(target) > 1:
                self.imports.append((number, target[1:]))

    def _tag(self, number: int, name: str) -> None:
        if name == "core":
            if self._opened_at:
                self.problems.append((self._opened_at, "<!-- CORE --> is never closed"))
                self._close()
            self._opened_at = number
        elif name == "/core":
            if not self._opened_at:
                self.problems.append((number, "<!-- /CORE --> closes nothing"))
            self._close()

    def _close(self) -> None:
        block = "".join(self._block).strip()
        if block:
            self.blocks.append(block)
        self._block, self._opened_at = [], 0


def without_signal(block: str) -> str:
    """A block less its Memory Signal section."""
    kept = []
    skipping = False
    for line in block.split("\n"):
        level, title = markdown.heading(line)
        skipping = title == SIGNAL_HEADING if level else skipping
        if not skipping:
            kept.append(line)
    return "\n".join(kept).strip()
