"""A document as HTML that runs nothing and fetches nothing."""

from html import escape

from markdown_it import MarkdownIt

from memhooks.api import markdown

# Raw HTML stays text, and an image becomes a link.
_PARSER = MarkdownIt("js-default").disable("image")
# The page's own headings take the first two levels.
_HEADINGS = {"h1": "h3", "h2": "h4", "h3": "h5", "h4": "h6", "h5": "h6"}


def as_html(text: str, file_name: str) -> str:
    if file_name.lower().endswith(".rst"):
        return f"<pre>{escape(text)}</pre>"
    lines = text.removeprefix("\ufeff").splitlines()
    if fields := markdown.front_matter(lines):
        lines[: len(fields)] = ["````", *fields[1:-1], "````"]
    tokens = _PARSER.parse("\n".join(lines))
    for token in tokens:
        token.tag = _HEADINGS.get(token.tag, token.tag)
        token.attrs.pop("style", None)  # A column's alignment, which the page's policy forbids.
    return str(_PARSER.renderer.render(tokens, _PARSER.options, {}))
