"""The drafter reads text that anyone may have written, so its shell runs only `mem`."""

from __future__ import annotations

import re

from memhooks.core.event import Permission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs

# No quoted text may hold a quote of any kind: shells differ in which ones end it.
_LITERAL = r"[^'\"‘’‚‛“”„$`\x00-\x1f]*"
ONE_CALL = rf"mem(?: +(?:[\w+:.=/\\-]*[\w/]|'{_LITERAL}'|\"{_LITERAL}(?<!\\)\"))*"
REFUSAL = "The drafter may run only one plain `mem` command at a time. Quote a path with spaces."


def limit_to_mem(command: str) -> Outputs:
    if not re.fullmatch(ONE_CALL, command.strip()):
        yield Permission(False, REFUSAL)
