"""Saving and resuming checkpoints, in plain values, for the command line and the MCP server."""

from __future__ import annotations

from memhooks.core import files, schema
from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.features.checkpoints import briefing, checkpoint, counter, working_state
from memhooks.features.checkpoints.checkpoint import Checkpoint
from memhooks.features.checkpoints.graph import Graph
from memhooks.text import secrets
from memhooks.text.wording import one_line, slug, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project


class CheckpointService:
    draft_schema = checkpoint.DRAFT

    def __init__(self, project: Project, session_id: str = "") -> None:
        self.project = project
        self.session_id = session_id
        # What was wrong with the files that had to be skipped.
        self.problems: list[str] = []

    def save(self, draft: dict[str, Any], source: str = "checkpoint") -> dict[str, Any]:
        """Save to all three tiers. `source` names the draft in a refusal."""
        project = self.project
        data = {key: value for key, value in secrets.mask_all(draft).items() if value is not None}
        _refuse(source, schema.faults(data, checkpoint.DRAFT))
        git = Git(project.root)
        metadata = {"Time": timestamp(), "Branch": git.branch(), "SHA": git.sha()}
        label = slug(data.get("label", ""), 50) or slug(data["task"], 30) or "checkpoint"
        with self._lock():
            earlier = self._load()
            data["resolves"] = _resolved(source, data.get("resolves", []), earlier)
            # Read both first: if one cannot be read, nothing is half saved.
            graph = Graph(project)
            working_state.load(project)
            saved = checkpoint.write_new(project, label, checkpoint.render(data, label, metadata))
            for each in [saved] if graph.entities and not graph.unreadable else [*earlier, saved]:
                graph.add(each)
            graph.save()
            blockers = checkpoint.open_blockers(
                [each for each in [*earlier, saved] if each.branch == saved.branch]
            )
            working_state.update(project, _working_state(data, saved, blockers))
        counter.reset(project, self.session_id)
        return {"label": label, "path": saved.path, "open_blockers": blockers}

    def listing(self) -> list[dict[str, str]]:
        """The checkpoints of every branch, newest first."""
        keys = ("label", "time", "branch", "sha", "task", "path")
        return [{key: getattr(each, key) for key in keys} for each in reversed(self._load())]

    def resume(self, label: str = "") -> dict[str, str]:
        """A briefing's parts, by title. They are stored text: fence them for a model."""
        everything = self._load()
        branch = Git(self.project.root).branch()
        matching = here = [each for each in everything if each.branch == branch]
        if label:
            wanted = slug(label.removesuffix(".md"), 100)
            matching = [c for c in everything + here if wanted in (c.label, files.stem(c.path))]
            if not matching:
                raise MemError(f"no checkpoint is called {label}. See `mem checkpoint list`.")
        chosen = matching[-1] if matching else None
        blockers = checkpoint.open_blockers(
            [each for each in everything if chosen and each.branch == chosen.branch]
        )
        return briefing.resume(self.project, chosen, blockers)

    def search_graph(self, query: str, every_branch: bool = False) -> dict[str, Any]:
        branch = None if every_branch else Git(self.project.root).branch()
        found: dict[str, Any] = secrets.mask_all(Graph(self.project).search(query, branch))
        return found

    def rebuild_graph(self) -> dict[str, int]:
        with self._lock():
            graph = Graph(self.project)
            for each in self._load():
                graph.add(each)
            graph.save()
        if graph.unreadable:
            self.problems.append(f"{graph.path}: unreadable lines were moved to a file beside it")
        return {"entities": len(graph.entities), "relations": len(graph.relations)}

    def _lock(self) -> files.Lock:
        return files.Lock(self.project.personal_path(".checkpoints.lock"))

    def _load(self) -> list[Checkpoint]:
        checkpoints, problems = checkpoint.load_all(self.project)
        self.problems += problems
        return checkpoints


def _refuse(source: str, faults: list[str]) -> None:
    if faults:
        raise MemError("\n  ".join([f"{source}: nothing was saved. Mend:", *faults[:60]]))


def _resolved(source: str, named: list[str], earlier: list[Checkpoint]) -> list[str]:
    known = {text.casefold(): text for each in earlier for text in each.blockers(resolved=False)}
    choices = "; ".join(checkpoint.open_blockers(earlier)) or "none"
    unknown = [text for text in named if one_line(text).casefold() not in known]
    _refuse(source, [f"resolves: no blocker is called {t!r}. Open: {choices}" for t in unknown])
    return [known[one_line(text).casefold()] for text in named]


def _working_state(data: dict[str, Any], saved: Checkpoint, blockers: list[str]) -> dict[str, str]:
    steps = data.get("progress", [])
    left = [step["item"] for step in steps if not step["done"]]
    progress = f"{len(steps) - len(left)} of {len(steps)} done" if steps else "not tracked"
    return {
        **dict.fromkeys(working_state.FIELDS, ""),
        "Branch": saved.branch,
        "Task": data["task"],
        "Phase": data.get("phase", "not stated"),
        "Progress": progress + (f"; left: {'; '.join(left)}" if left else ""),
        "Approach": data.get("approach", "not stated"),
        "Blockers": "; ".join(blockers) or "none",
        "Next": "; ".join(data["next_steps"]),
        "Checkpoint": f"{saved.label}, {saved.time}, {saved.sha}, on {saved.branch}",
    }
