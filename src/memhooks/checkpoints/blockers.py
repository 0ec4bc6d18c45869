"""The open blockers: those of the checkpoint files, and those that were added to the graph."""

from __future__ import annotations

import re

from memhooks.text import secrets
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.checkpoints.checkpoint import Checkpoint
    from memhooks.checkpoints.graph import Graph

PREFIX = r"(?i)^blocker\s*:\s*"
RESOLVED = r"(?i)\W*(?:(?:status|state)\W+)?(?:resolved|closed|fixed)\b"


def in_files(checkpoints: list[Checkpoint]) -> list[str]:
    blockers: dict[str, str] = {}
    for checkpoint in checkpoints:
        blockers.update((text.casefold(), text) for text in checkpoint.blockers(resolved=False))
        for text in checkpoint.blockers(resolved=True):
            blockers.pop(text.casefold(), None)
    return list(blockers.values())


def still_open(checkpoints: list[Checkpoint], graph: Graph, branch: str | None) -> dict[str, str]:
    """Each blocker of a branch, or of all, with what the graph says about it."""
    here = [each for each in checkpoints if branch in (None, each.branch)]
    blockers = {text.casefold(): (text, "") for text in in_files(here)}
    # The graph keeps a resolution for ever, so only the files can say that one was opened again.
    settled = {text.casefold() for each in here for text in each.blockers(resolved=True)}
    resolved = _resolved_names(graph)
    closed = set()
    for entity in graph.on_branch(branch):
        name = entity["name"]
        if str(entity.get("entityType")).casefold() == "blocker" or re.match(PREFIX, name):
            text = one_line(secrets.mask(re.sub(PREFIX, "", name)))
            facts = [fact for fact in entity["observations"] if not fact.startswith("branch: ")]
            if text.casefold() in settled:
                continue
            if name in resolved or any(re.match(RESOLVED, fact) for fact in facts):
                closed.add(text.casefold())
            blockers[text.casefold()] = (text, one_line(secrets.mask("; ".join(facts)), 300))
    return dict(blocker for key, blocker in blockers.items() if key not in closed)


def _resolved_names(graph: Graph) -> set[str]:
    kinds = (
        (start, re.sub(r"[\W_]", "", kind.lower()), end) for start, kind, end in graph.relations
    )
    return {
        start if kind == "resolvedby" else end
        for start, kind, end in kinds
        if kind in ("resolvedby", "resolves")
    }
