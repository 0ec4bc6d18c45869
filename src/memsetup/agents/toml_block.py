"""Our block in a TOML file of the user's. Plain Copier can only create such a file."""

import re
import sys
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

BLOCK = re.compile(r"(?ms)^# memsetup: start\r?$.*?^# memsetup: end(?:\r?\n|\Z)")
BOM = "\ufeff"


def value_of(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix(BOM))


def with_block(text: str, block: str) -> str:
    """The text with this block in place of ours, or with none. All else stays byte for byte.

    ValueError if the result would not be TOML that holds all that the user's part held.
    """
    bom = BOM if text.startswith(BOM) else ""
    text = text.removeprefix(BOM)
    newline = "\r\n" if "\r\n" in text else "\n"
    block = block.replace("\n", newline)
    if found := BLOCK.search(text):
        before, after = text[: found.start()], text[found.end() :]
        _require_only_ours(found.group())
        if not block and not after:
            before = before.removesuffix(newline)
        result = before + block + after
    else:
        result = text + (newline if text and block else "") + block
    if result != text:
        value_of(result)
    return bom + result


def _require_only_ours(block: str) -> None:
    """An editor, or the client itself, may put a new table before our last line."""
    tables = re.findall(r"(?m)^\s*\[.*", block)
    if len(tables) > 1:
        raise ValueError(f"{tables[1].strip()} stands between memsetup's two comments")
