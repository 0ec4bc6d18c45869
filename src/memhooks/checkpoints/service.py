"""Saving and resuming checkpoints, in plain values, for the command line and the MCP server."""

from __future__ import annotations

from contextlib import suppress

from memhooks.checkpoints import (
    backup,
    blockers,
    briefing,
    checkpoint,
    counter,
    key_files,
    usage,
    working_state,
)
from memhooks.checkpoints.checkpoint import Checkpoint
from memhooks.checkpoints.graph import Graph
from memhooks.core import files, schema
from memhooks.core.drafts import refuse
from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.core.reversals import reversals_of
from memhooks.sessions import handover
from memhooks.sessions.branches import Branch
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
        # What the caller should pass on, such as masked secrets and skipped files.
        self.problems: list[str] = []

    def save(self, draft: dict[str, Any], source: str = "") -> dict[str, Any]:
        """Save to Working State, a file and the graph. `source` names the draft in a refusal."""
        project = self.project
        data = {key: value for key, value in secrets.mask_all(draft).items() if value is not None}
        refuse(source, schema.faults(data, checkpoint.DRAFT))
        self.problems += secrets.warnings(draft)
        git, label = Git(project.root), checkpoint.label_of(draft)
        paths = key_files.paths_of(data.get("key_files", []), project.root)
        fingerprints = list(filter(None, (key_files.fingerprint(project.root, p) for p in paths)))
        with self._lock():
            # Read all first: if one cannot be read, nothing is half saved.
            earlier, graph = self._load(), Graph(project)
            self.problems += [backup.RESTORED] if backup.keep(project) else []
            data["resolves"] = _resolved(source, data.get("resolves", []), earlier, graph)
            branch = Branch(project)
            bases = " ".join(branch.bases)
            metadata = {"Branch": branch.name, "SHA": git.sha(), "Default branch at": bases}
            text = checkpoint.render(data, label, {"Time": timestamp(), **metadata}, fingerprints)
            saved = checkpoint.write_new(project, label, text)
            for each in [saved] if graph.entities and not graph.unreadable else [*earlier, saved]:
                graph.add(each)
            graph.save()
            still_open = list(blockers.still_open([*earlier, saved], graph, saved.branch))
            position = {"Branch": saved.branch, "Saved": "", "Modified": ""}
            working_state.update(project, position | working_state.fields_of(saved, still_open))
            usage.note(project, self.session_id, saved.name, "saved")
        with suppress(OSError):  # In a sandbox, the hook that follows this command does it.
            counter.reset(project, self.session_id)
        return {"label": label, "path": saved.path, "open_blockers": still_open}

    def listing(self) -> list[dict[str, Any]]:
        """The checkpoints of every branch, newest first."""
        keys = ("label", "time", "branch", "sha", "task", "path", "is_done")
        return [{key: getattr(each, key) for key in keys} for each in reversed(self._load())]

    def resume(self, label: str = "") -> dict[str, str]:
        """A briefing's parts, by title. They are stored text: fence them for a model."""
        everything = self._load()
        branch = Git(self.project.root).branch()
        chosen = self._choose(everything, branch, label)
        if chosen and self.session_id:
            with suppress(OSError):  # Reading must work where nothing can be written.
                usage.note(self.project, self.session_id, chosen.name, "resumed")
        graph = Graph(self.project)
        still_open = blockers.still_open(everything, graph, chosen.branch if chosen else branch)
        return briefing.resume(self.project, chosen, still_open)

    def finish(self, label: str = "") -> str:
        """End a checkpoint's task, or by default this branch's, with its handover. Names it."""
        project, branch = self.project, Git(self.project.root).branch()
        with self._lock():
            everything = self._load()
            chosen = self._choose(everything, branch, label)
            for each in everything:
                if chosen and (each.task, each.branch) == (chosen.task, chosen.branch):
                    checkpoint.mark_done(each)
            held = working_state.load(project).checkpoint(project)
            if held and held.is_done:
                working_state.update(project, dict.fromkeys(working_state.FIELDS, ""))
        where = Branch(project, chosen.branch if label and chosen else branch)
        had_handover = handover.end(project, where)
        if not (chosen or had_handover):
            raise MemError("this branch has no open task. See `mem checkpoint list`.")
        return chosen.task if chosen else "the last session's task"

    def search_graph(self, query: str, every_branch: bool = False) -> dict[str, Any]:
        branch = None if every_branch else Git(self.project.root).branch()
        found: dict[str, Any] = secrets.mask_all(Graph(self.project).search(query, branch))
        reversals = reversals_of(self.project)
        for entity in found["entities"]:
            if entity.get("entityType") == "decision" and (note := reversals.note(entity["name"])):
                entity["observations"].insert(0, note)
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

    def _choose(self, everything: list[Checkpoint], branch: str, label: str) -> Checkpoint | None:
        """The one of that name, else the session's own, or the branch's last, if it is open."""
        names = Branch(self.project, branch).names()
        here = [each for each in everything if each.branch in names]
        if label:
            wanted = slug(label.removesuffix(".md"), 100)
            matching = [c for c in everything + here if wanted in (c.label, slug(c.name, 100))]
            if not matching:
                raise MemError(f"no checkpoint is called {label}. See `mem checkpoint list`.")
        else:
            own = usage.Usage(self.project).own(self.session_id)
            matching = [each for each in here if each.name == own] or here
        return matching[-1] if matching and (label or not matching[-1].is_done) else None

    def _lock(self) -> files.Lock:
        return files.Lock(self.project.personal_path(".checkpoints.lock"))

    def _load(self) -> list[Checkpoint]:
        checkpoints, problems = checkpoint.load_all(self.project)
        self.problems += problems
        return checkpoints


def _resolved(source: str, named: list[str], earlier: list[Checkpoint], graph: Graph) -> list[str]:
    """The blockers that a draft names, as they were spelled."""
    still_open = blockers.still_open(earlier, graph, None)
    known = {text.casefold(): text for each in earlier for text in each.blockers(resolved=False)}
    for text, facts in still_open.items():
        known |= {text.casefold(): text, f"{text} ({facts})".casefold(): text}
    choices = "; ".join(still_open) or "none"
    unknown = [text for text in named if one_line(text).casefold() not in known]
    refuse(source, [f"resolves: no blocker is called {t!r}. Open: {choices}" for t in unknown])
    return [known[one_line(text).casefold()] for text in named]
