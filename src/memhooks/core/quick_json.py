"""JSON through the standard library's C scanner and encoder, without its `json` package.

That package imports `re`, which costs more than the start of Python itself, and most hooks need
nothing else of it.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    """What the scanner reads from a JSONDecoder."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = float
    parse_int = int

    @staticmethod
    def parse_constant(name: str) -> None:
        raise ValueError(f"{name} is not a JSON value")


_scan: Any = _json.make_scanner(_Options)  # type: ignore[arg-type]


def loads(text: str) -> Any:
    """As `json.loads`, but NaN and Infinity are errors."""
    bare = text.strip(" \t\r\n")
    try:
        value, end = _scan(bare, 0)
        if end == len(bare):
            return value
    except Exception:
        pass  # The scanner needs the package to say what is wrong.
    import json

    return json.loads(text, parse_constant=_Options.parse_constant)


def dumps(value: object, ensure_ascii: bool = True) -> str:
    """As `json.dumps`, on one line."""
    quote = _json.encode_basestring_ascii if ensure_ascii else _json.encode_basestring
    encode = _json.make_encoder(None, _refuse, quote, None, ": ", ", ", False, False, True)
    return "".join(encode(value, 0))


def _refuse(value: object) -> None:
    raise TypeError(f"{type(value).__name__} is not a JSON value")
