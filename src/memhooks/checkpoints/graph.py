"""The graph of all checkpoints, in the JSON Lines format of the Memory MCP server."""

from __future__ import annotations

import json
import os

from memhooks.core import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from memhooks.checkpoints.checkpoint import Checkpoint
    from memhooks.core.project import Project

GRAPH_LIMIT = 100_000_000


class Graph:
    def __init__(self, project: Project) -> None:
        self.path = project.personal_path("graph.jsonl")
        self.entities: dict[str, dict[str, Any]] = {}
        self.relations: dict[tuple[str, str, str], dict[str, Any]] = {}
        self.unreadable: list[str] = []
        # In a sandbox, the graph that is written is not the only one to read.
        paths = filter(os.path.exists, project.personal_paths("graph.jsonl"))
        texts = (files.read_text(path, GRAPH_LIMIT, "replace").lstrip("\ufeff") for path in paths)
        for line in (line for text in texts for line in text.split("\n") if line.strip()):
            try:
                self._take(json.loads(line))
            except (ValueError, LookupError, TypeError, RecursionError):
                self.unreadable.append(line)

    def add(self, checkpoint: Checkpoint) -> None:
        """Adding a checkpoint again changes nothing, so a rebuild is adding them all."""
        branch, date = f"branch: {checkpoint.branch}", checkpoint.time[:10]
        facts = [f"{checkpoint.time} at {checkpoint.sha}: {checkpoint.task}"]
        facts.append(f"file: {os.path.basename(checkpoint.path)}")
        name = self._entity("checkpoint", checkpoint.label, [branch, *facts])
        self._relate(name, "created-at", self._entity("session", date, [branch]))
        for decision, reason in checkpoint.decisions():
            entity = self._entity("decision", decision, [branch, f"why: {reason}"])
            self._relate(entity, "created-at", name)
        for text in checkpoint.blockers(resolved=False):
            self._relate(self._entity("blocker", text, [branch]), "blocks", name)
        for text in checkpoint.blockers(resolved=True):
            self._relate(self._entity("blocker", text, [branch]), "resolved-by", name)

    def on_branch(self, branch: str | None) -> Iterator[dict[str, Any]]:
        """An entity that names no branch is on all."""
        for entity in self.entities.values():
            branches = [fact for fact in entity["observations"] if fact.startswith("branch: ")]
            if branch is None or not branches or f"branch: {branch}" in branches:
                yield entity

    def search(self, query: str, branch: str | None) -> dict[str, list[dict[str, Any]]]:
        """The entities that hold every word, and their relations."""
        found = {}
        for entity in self.on_branch(branch):
            text = " ".join(
                [entity["name"], str(entity.get("entityType")), *entity["observations"]]
            )
            if all(word in text.casefold() for word in query.casefold().split()):
                found[entity["name"]] = entity
        relations = [
            r for (start, _, end), r in self.relations.items() if start in found or end in found
        ]
        return {"entities": list(found.values()), "relations": relations}

    def save(self) -> None:
        if self.unreadable:
            # One bad line stops the server from reading any.
            aside = f"{self.path}.unreadable-{os.urandom(3).hex()}"
            files.write_text(aside, "\n".join(self.unreadable) + "\n")
        items = [*self.entities.values(), *self.relations.values()]
        files.write_text(
            self.path, "".join(json.dumps(i, ensure_ascii=False) + "\n" for i in items)
        )

    def _take(self, item: dict[str, Any]) -> None:
        if item["type"] != "entity":
            self.relations[str(item["from"]), str(item["relationType"]), str(item["to"])] = item
            return
        name = str(item["name"])
        earlier = self.entities.get(name, {}).get("observations", [])
        facts = dict.fromkeys(map(str, earlier + item["observations"]))
        self.entities[name] = {**item, "name": name, "observations": list(facts)}

    def _entity(self, kind: str, text: str, facts: list[str]) -> str:
        name = f"{kind}:{text}"
        self._take({"type": "entity", "name": name, "entityType": kind, "observations": facts})
        return name

    def _relate(self, start: str, kind: str, end: str) -> None:
        self._take({"type": "relation", "from": start, "to": end, "relationType": kind})
