"""Telling a person's own words from the plans, logs and pages that they pasted."""

from __future__ import annotations

import re

from memhooks.hosts.transcript import MARKED_PASTE
from memhooks.text.markdown import with_fences

# A line that people do not type: a heading, a quotation, a table, markup, code or a log's line.
MACHINE_MADE = re.compile(
    r"\s*(?:#{1,6} |> |\||</?[a-zA-Z][\w-]*[ >]|[$+@]+ |[{}\]⎿●⏺│├└✓✗×]|[-=_*]{3,}|at \S+[ :(]"
    r"|\[?\d{2,4}[-:/]\d\d[-:/.]\d|\[[\w :.-]+\] |[\w.]*(?:Error|Exception|ERR!?|ERROR|WARN\w*)\b"
    r"|(?:error|warning|fatal|npm ERR)[:!\[]|Traceback|File \"|(?:[-*] )?\*\*[^*]+\*\*)"
    r"|(?: {4}|\t)\s*[^-*\d\s]|.*(?:[;{]|\.\w{1,4}:\d+:\d+\)?)\s*$"
)
# A line that hands over someone else's text.
HANDS_OVER = re.compile(
    r"(?i).*\b(?:page|site|readme|e?mail|message|issue|ticket|comments?|review|log|output|error|"
    r"says?|said|wrote|paste[d]?|from \S+)\b[^:]{0,60}:\s*$"
)
# People rarely type more than this, and rarely more than a few sentences around a paste.
LONGEST_TYPED = 2000
LONGEST_REMARK = 500
LINE_READ = 300


def split(message: str) -> tuple[str, str, str]:
    """What the person wrote before a paste, the paste, and what they wrote after it."""
    pieces = re.split(MARKED_PASTE, message)
    if len(pieces) == 1:
        return _split_by_shape(message)
    own = [f"{before}\n{after}" for before, _, after in map(_split_by_shape, pieces[::4])]
    return own[0], "\n".join(pieces[3::4]), "\n".join(own[1:])


def _split_by_shape(message: str) -> tuple[str, str, str]:
    lines = message.splitlines()
    made = [
        number
        for number, (line, is_fenced) in enumerate(with_fences(lines))
        if is_fenced or "```" in line or MACHINE_MADE.match(line[:LINE_READ])
    ]
    handed = [n + 1 for n, line in enumerate(lines[:-1]) if HANDS_OVER.match(line[-LINE_READ:])]
    if len(lines) == 1 or not (made or handed or len(message) > LONGEST_TYPED):
        end = LONGEST_REMARK if len(message) > LONGEST_TYPED else len(message)
        return message[:end], message[end:], ""
    introduced = [n + 1 for n, line in enumerate(lines) if line.rstrip().endswith(":")]
    first = min([*made, *handed, *introduced[:1]]) if made or handed else 1
    if len("".join(lines[:first])) > LONGEST_TYPED:
        first = 1
    # Only a last paragraph can be told from the paste's own end.
    blanks = [n for n in range(max([*made, first + 1]), len(lines)) if not lines[n].strip()]
    is_closed = made and lines[made[-1]].strip().endswith("```")
    end = made[-1] + 1 if is_closed else max(blanks, default=len(lines))
    if len("".join(lines[end:])) > LONGEST_REMARK and not is_closed:
        end = len(lines)
    return "\n".join(lines[:first]), "\n".join(lines[first:end]), "\n".join(lines[end:])
