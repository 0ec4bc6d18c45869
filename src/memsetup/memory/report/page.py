"""One file of HTML. Stored text enters it only as JSON, and no markup of its own is kept."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

SCRIPTS = (
    *("elements.js", "address.js", "search.js", "cards.js", "records.js", "review.js"),
    *("citing.js", "files.js", "checkpoints.js", "sessions.js", "plots.js", "page.js"),
)


def render(contents: dict[str, Any]) -> str:
    style, script = _asset("page.css"), "\n".join(map(_asset, SCRIPTS))
    data = json.dumps(contents, ensure_ascii=False, separators=(",", ":"))
    return Template(_asset("page.html")).substitute(
        # The second line of defence: nothing else may run, and nothing at all may be fetched.
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'",
        style=style,
        script=script,
        # With no `<`, no text can end the element that holds it.
        data=data.replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files("memsetup.memory.report") / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
