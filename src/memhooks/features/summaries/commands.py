"""`mem summary`, `synthesis`, `transcript`, `recall` and `prime`."""

from __future__ import annotations

import os
import re

from memhooks.cli import Call, Commands
from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.session import is_session_id
from memhooks.features.summaries import master, summary
from memhooks.features.summaries.master import Master
from memhooks.features.summaries.summary import Summary
from memhooks.text import secrets
from memhooks.text.wording import timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def register(commands: Commands) -> None:
    group = commands.group("summary", "Session summaries.")
    group.add(
        "save", save_summary, "Save a session's summary; by default this one's.", "draft", "id?"
    )
    group.add("show", show_summary, "Print a session's summary, if it has one.", "id?")
    group = commands.group("synthesis", "Distil the summaries into master.md.")
    group.add("status", status, "List the new summaries, and the named files that are gone.")
    group.add("save", save_synthesis, "Rewrite master.md from a draft. Hand edits stay.", "draft")
    parser = commands.add("transcript", transcript, "Print a session's conversation.", "id?")
    parser.add_argument("--page", type=int, default=1, help="from 1")
    commands.add("recall", recall, "Print master.md.")
    commands.add("prime", prime, "Print a compact view of the project today.")


def draft_schemas() -> dict[str, Any]:
    return {"summary": summary.DRAFT, "synthesis": master.DRAFT}


def save_summary(call: Call) -> None:
    session_id, draft = _session_id(call), call.read_draft()
    data, date = draft.valid(summary.DRAFT), timestamp()[:10]
    path = call.project.memory("conversations", f"{session_id}.md")
    verb = "Updated" if os.path.exists(path) else "Saved"
    with files.Lock(call.project.worktree_path(".master.lock")):
        document = Master(call.project)
        document.note_session(session_id, date, data["title"], data["context"])
        files.write_text(path, summary.render(data, date))
        document.save()
    draft.discard()
    call.show({"path": path}, f"{verb} {call.project.shown(path)}, and its line in master.md.")


def show_summary(call: Call) -> None:
    path = call.project.memory("conversations", f"{_session_id(call)}.md")
    text = secrets.mask("\n".join(files.read_lines(path))) if os.path.exists(path) else ""
    call.show_stored({"path": path, "text": text}, text, "That session has no summary yet.")


def status(call: Call) -> None:
    document, summaries = Master(call.project), _summaries(call)
    covered = document.ledger("covers")
    new = {each.id: each.path for each in summaries if each.version not in covered}
    named = {path for each in summaries for path in each.related_files}
    named.update(re.findall(r"`([\w.-]+(?:/[\w.-]+)+\.\w+)`", document.for_model()))
    gone = call.project.missing(sorted(named))
    lines = [
        f"New summaries: {len(new)} of {len(summaries)}",
        *(f"- {i}: {p}" for i, p in new.items()),
    ]
    lines.append(f"Named files that are gone: {', '.join(gone) or 'none'}")
    call.show_stored({"new": new, "gone": gone}, "\n".join(lines))


def save_synthesis(call: Call) -> None:
    draft = call.read_draft()
    data = draft.valid(master.DRAFT)
    versions = {each.id: each.version for each in _summaries(call)}
    draft.require([f"covers: there is no summary {i}" for i in data["covers"] if i not in versions])
    with files.Lock(call.project.worktree_path(".master.lock")):
        document = Master(call.project)
        document.synthesize(data["themes"], {i: versions[i] for i in data["covers"]})
        document.save()
    draft.discard()
    call.show({"path": document.path}, "Rewrote _memory/master.md. Review it with `git diff`.")


def transcript(call: Call) -> None:
    from memhooks.features.summaries import conversation

    session_id = _session_id(call)
    path = call.host.find_transcript(call.project, session_id)
    if path is None:
        raise MemError(f"this project has no transcript of the session {session_id}")
    text, has_more = conversation.page(call.host.all_messages(path), max(call.page, 1))
    if call.page < 1 or (call.page > 1 and not text):
        raise MemError(f"the transcript has no page {call.page}")
    call.show_stored({"text": text, "has_more": has_more}, text.rstrip(), "Nothing was said.")
    if not call.json:
        print(f"More follows: add --page {call.page + 1}" if has_more else "That is the last page.")


def recall(call: Call) -> None:
    text = Master(call.project).for_model()
    call.show_stored(
        {"text": text}, text, "master.md is empty. /summarize and /synthesize fill it."
    )


def prime(call: Call) -> None:
    from memhooks.features.summaries.overview import overview

    parts = secrets.mask_all(overview(call.project.root))
    call.show_stored(parts, "\n".join(f"{title}: {text}" for title, text in parts.items()))


def _session_id(call: Call) -> str:
    session_id: str = call.id or call.session_id
    if not is_session_id(session_id):
        raise MemError("give a session id, which has only letters, digits and hyphens")
    return session_id


def _summaries(call: Call) -> list[Summary]:
    summaries = []
    for path in files.listing(call.project.memory("conversations"), ".md"):
        try:
            summaries.append(Summary(path))
        except (OSError, MemError) as error:
            call.warn([str(error)])
    return summaries
