"""Each kind of markup as simple Markdown, line for line, and Markdown as plain text."""

from __future__ import annotations

import re

from memhooks.text import markdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Lines for a site's builder: MyST's targets, admonitions' fences, contents, targets of links.
BUILDER_LINE = re.compile(
    r"\(\S+\)=|:{3,}.*|\[\[?_?toc_?\]\]?|\[[^\]^]+\]: +\S+(?: [(\"].*)?", re.IGNORECASE
)
MDX_LINE = re.compile(r"(?:import|export) .*[;'\"]|</?[A-Z][^<>]*>")
ANCHOR = re.compile(r" ?\{ ?#[\w-]+ ?\}$")
LAYOUT_TAG = re.compile(
    r"</?(?:a|b|br|center|details|div|em|h\d|img|kbd|p|span|strong|sub|summary|sup|table|t[dhr])"
    r"(?: [^<>]*)?/?>"
)
RST_INLINE = (
    (r":[\w:]{1,30}:`([^`<]*)<([^`<>]+)>`|`([^`<]*)<([^`<>]+)>`__?", r"[\1\3](\2\4)"),
    (r":doc:`([^`]+)`", r"[\1](\1)"),
    (r":[\w:]{1,30}:(?=`)|(?<=`)__?\B|`(?=`)|(?<=:):$", ""),
    (r"^:([\w -]+:)", r"\1"),
    (r"^\.\. (?:note|warning|important|caution|tip|admonition)::|^\.\. .*|^ +:[\w-]+:.*", ""),
)


def as_markdown(lines: list[str], file_name: str) -> list[str]:
    """Without what a reader of the rendered page does not see. Each line keeps its number."""
    if file_name.lower().endswith(".rst"):
        return list(_from_rst(lines))
    is_mdx = file_name.lower().endswith(".mdx")
    simple = []
    for line, is_code in markdown.with_fences(_without_comments("\n".join(lines)).split("\n")):
        bare = line.strip()
        is_hidden = BUILDER_LINE.fullmatch(bare) or (is_mdx and MDX_LINE.fullmatch(bare))
        simple.append("" if is_hidden and not is_code else line.rstrip())
    return simple


def plain(text: str) -> str:
    """Without what only costs room: link targets, images, bold marks, tags and a table's grid."""
    if "](" in text:
        text = re.sub(r"!\[[^\[\]]*\]\([^()]*\)", "", text)
        text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    lines = (line.lstrip("> ") for line in text.split("\n") if line.strip("|+=-: \t"))
    parts = "\n".join(_row(line) if line[:1] == "|" else line for line in lines).split("`")
    parts[::2] = [ANCHOR.sub("", LAYOUT_TAG.sub("", part)).replace("**", "") for part in parts[::2]]
    return "`".join(parts).strip()


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().strip("|").split("|")]


def is_table_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|-: \t")


def _row(row: str) -> str:
    first, *rest = [cell for cell in cells(row) if cell] or [""]
    return f"{first}: {', '.join(rest)};" if rest else first


def _without_comments(text: str) -> str:
    first, *rest = text.split("<!--")
    kept = [first]
    pending: list[str] = []  # What follows an opening that has not been closed yet.
    for before, piece in zip([first, *rest], rest):
        comment, closing, after = piece.partition("-->")
        if before.endswith("`") and not pending:
            kept.append(f"<!--{piece}")
        elif closing:
            kept.append("\n" * "".join([*pending, comment]).count("\n") + after)
            pending = []
        else:
            pending.append(f"<!--{piece}")
    return "".join(kept + pending)


def _from_rst(lines: list[str]) -> Iterator[str]:
    """A title's level follows from the order in which the styles of underline first appear."""
    styles: list[tuple[str, bool]] = []
    is_in_comment = False
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""]):
        if line[:1].strip():
            is_in_comment = bool(re.match(r"\.\.(?: (?![\w:-]+::).*)?$", line.rstrip()))
        if is_in_comment or _is_underline(line):
            yield ""
            continue
        for pattern, replacement in RST_INLINE:
            line = re.sub(pattern, replacement, line.rstrip())
        if line.strip() and _is_underline(below):
            style = (below[0], _is_underline(above) and above[0] == below[0])
            styles += [] if style in styles else [style]
            line = f"{'#' * (styles.index(style) + 1)} {line.strip()}"
        elif line.lstrip().startswith("#"):
            line = line.replace("#.", "-", 1).replace("#", "", 1)  # A list item, or a code comment.
        yield line


def _is_underline(line: str) -> bool:
    bare = line.rstrip()
    return len(bare) > 2 and bare[0] in "=-~^\"'#*+`_:." and not bare.strip(bare[0])
