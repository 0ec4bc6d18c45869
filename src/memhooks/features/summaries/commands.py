"""`mem summary`, `synthesis`, `recall` and `prime`."""

from __future__ import annotations

import os
from collections import Counter

from memhooks.core import files
from memhooks.core.commands import Call, Commands
from memhooks.core.git import NONE, Git
from memhooks.core.reversals import reversals_of
from memhooks.features.summaries import summary
from memhooks.features.summaries.master import Master
from memhooks.features.summaries.synthesis import DRAFT as SYNTHESIS_DRAFT
from memhooks.features.summaries.synthesis import Synthesis
from memhooks.features.transcripts.commands import named_session
from memhooks.text import secrets
from memhooks.text.wording import counted, some, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHOWN_ENTRIES = 50


def register(commands: Commands) -> None:
    group = commands.group("summary", "Summaries of sessions, for the team.")
    group.add(
        "save", save_summary, "Save a session's summary; by default this one's.", "draft", "id?"
    )
    group.add("show", show_summary, "Print a session's summary, if it has one.", "id?")
    group = commands.group("synthesis", "Distil the summaries into master.md.")
    group.add(
        "status", status, "List the new summaries and reversals, and the files that are gone."
    )
    group.add("save", save_synthesis, "Rewrite master.md from a draft. Hand edits stay.", "draft")
    commands.add("recall", recall, "Print master.md, and the summaries that it lacks.")
    commands.add("prime", prime, "Print a compact view of the project today.")


def draft_schemas() -> dict[str, Any]:
    return {"summary": summary.DRAFT, "synthesis": SYNTHESIS_DRAFT}


def save_summary(call: Call) -> None:
    session_id, draft = named_session(call), call.read_draft()
    data, date = draft.valid(summary.DRAFT), timestamp()[:10]
    path = call.project.memory("conversations", f"{session_id}.md")
    verb = "Updated" if os.path.exists(path) else "Saved"
    with _lock(call):
        document = Master(call.project)
        document.note_session(session_id, date, data["title"], data["context"])
        files.write_text(path, summary.render(data, date))
        document.save()
    draft.discard()
    call.warn(secrets.warnings(draft.written))
    call.show({"path": path}, f"{verb} {call.project.shown(path)}, and its line in master.md.")


def show_summary(call: Call) -> None:
    path = call.project.memory("conversations", f"{named_session(call)}.md")
    lines = files.read_lines(path, "replace") if os.path.exists(path) else []
    text = reversals_of(call.project).marked(secrets.mask("\n".join(lines)))
    call.show_stored({"path": path, "text": text}, text, "That session has no summary yet.")


def status(call: Call) -> None:
    synthesis = Synthesis(call.project)
    found = synthesis.status()
    call.warn(synthesis.problems)
    lines = [f"New summaries: {len(found['new'])} of {len(synthesis.summaries)}"]
    lines += (f"- {summary_id}: {path}" for summary_id, path in found["new"].items())
    if "reversed" in found:
        lines += ["New reversals:", *(f"- {text}" for text in found["reversed"])]
    if "outdated" in found:
        lines += ["Lines of master.md that no longer hold:", *found["outdated"]]
    lines.append(f"Named files that are gone: {', '.join(found['gone']) or 'none'}")
    call.show_stored(found, "\n".join(lines))


def save_synthesis(call: Call) -> None:
    draft = call.read_draft()
    data = draft.valid(SYNTHESIS_DRAFT)
    with _lock(call):
        synthesis = Synthesis(call.project)
        draft.require(synthesis.apply(data))
        synthesis.master.save()
    draft.discard()
    call.warn([*synthesis.problems, *secrets.warnings(draft.written)])
    text = "Rewrote _memory/master.md. Review it with `git diff`."
    call.show({"path": synthesis.master.path}, text)


def recall(call: Call) -> None:
    synthesis = Synthesis(call.project)
    text = synthesis.recall()
    call.warn(synthesis.problems)
    call.show_stored(
        {"text": text}, text, "master.md is empty. /summarize and /synthesize fill it."
    )


def prime(call: Call) -> None:
    """Names only: it reads none of the project's files."""
    parts = secrets.mask_all(_overview(call.project.root))
    call.show_stored(parts, "\n".join(f"{title}: {text}" for title, text in parts.items()))


def _lock(call: Call) -> files.Lock:
    return files.Lock(call.project.personal_path(".master.lock"))


def _overview(root: str) -> dict[str, str]:
    git = Git(root)
    paths = git.paths("ls-files", "--cached", "--others", "--exclude-standard")
    paths = [
        p for p in paths or sorted(os.listdir(root)) if not p.startswith((".claude", "_memory"))
    ]
    parts = {"Files": _layout(paths)}
    if (branch := git.branch()) != NONE:
        parts["Branch"] = branch
        parts["Modified"] = some(git.modified() or [], 20) or "nothing"
        parts["Latest commits"] = "\n".join(git.log(8) or ["none yet"])
    return parts


def _layout(paths: list[str]) -> str:
    """Every path if there are few; else folders, as deep as fits."""
    for depth in (20, 3, 2, 1):
        groups = Counter(_cut(path, depth) for path in paths)
        if len(groups) <= SHOWN_ENTRIES:
            break
    entries = [
        f"{p} ({counted(n, 'file')})" if p.endswith("/") else p for p, n in sorted(groups.items())
    ]
    return some(sorted(entries, key=lambda entry: "/" not in entry), SHOWN_ENTRIES) or "none"


def _cut(path: str, depth: int) -> str:
    parts = path.split("/")
    return path if len(parts) <= depth else "/".join(parts[:depth]) + "/"
