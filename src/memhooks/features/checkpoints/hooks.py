"""The checkpoints' part in each event. Imports wait: the counting hook runs on every edit."""

from __future__ import annotations

from memhooks.core.event import Context, Event, Notice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs

WORK_KINDS = ("edit", "write", "shell", "agent")
KEEP_IN_SUMMARY = (
    "Keep in the summary: the task, each decision with its reason, approaches that failed, "
    "the paths of the key files, open blockers, and the next step. Give paths, not file contents."
)


def on_session_start(event: Event) -> Outputs:
    from memhooks.checkpoints import backup, working_state
    from memhooks.checkpoints.opening import Opening
    from memhooks.sessions import handover

    opening = Opening(event.project)
    if event.start == "new":
        opening.prefer_this_branch()
    else:
        opening.return_to_own(event.session.id, event.session.get("given_checkpoint", ""))
    opening.drop_if_ended()
    entry = handover.due(event.project, opening.branch) if event.start == "new" else None
    if entry and opening.give_way_to(entry):
        yield handover.send(event, entry, opening.branch)
    event.session.set("given_checkpoint", opening.name)
    if event.start != "compact":
        event.session.set("has_worked", False)
    path = event.project.shown(backup.path_of(event.project))
    if text := opening.for_model():
        yield Context("MEMORY.md", opening.introduction(), stored=text, source=path)
    event.shared.setdefault("task", opening.current_task())
    if (lines := opening.memory.line_count) >= working_state.WARN_FROM_LINES:
        yield Notice(f"{path} has {lines} lines. Keep it under 200.", once=True)
    yield from _keep_memory_file(event)


def on_prompt(event: Event) -> Outputs:
    event.session.set("has_worked", True)
    yield from _keep_memory_file(event)


def renew_copy(event: Event) -> None:
    from memhooks.checkpoints import backup

    backup.renew(event.project)


def on_session_end(event: Event) -> None:
    """Opening a session on another branch and leaving it at once says nothing about the work."""
    renew_copy(event)
    if event.session.get("has_worked", False):
        save_position(event)


def _keep_memory_file(event: Event) -> Outputs:
    from memhooks.checkpoints import backup

    if backup.keep(event.project):
        yield Notice(backup.RESTORED)


def on_compact(event: Event) -> Outputs:
    yield Context("what to keep", KEEP_IN_SUMMARY)
    save_position(event)


def save_position(event: Event) -> None:
    from memhooks.checkpoints import working_state
    from memhooks.core.git import NONE, Git
    from memhooks.text.wording import some, timestamp

    git = Git(event.project.root)
    branch = git.branch()
    position = {
        "Branch": branch,
        "Saved": f"{timestamp()}, at {git.sha()}, on {event.name}",
        "Modified": "" if branch == NONE else "not known: git was too slow",
    }
    # First what is quick: in a huge repo the client may end us while git lists its files.
    working_state.update(event.project, position)
    if (modified := git.modified()) is not None:
        working_state.update(event.project, {"Modified": some(modified, 10) or "nothing"})


def on_work(event: Event) -> Outputs:
    from memhooks.checkpoints import counter

    if any("MEMORY.md" in text for text in (event.tool.command, *event.tool.paths)):
        renew_copy(event)  # The very next call may be `git clean`.
    if "mem checkpoint save " in event.tool.command:
        counter.reset(event.project, event.session.id)
        return
    is_draft = any("_memory/local/drafts/" in p.replace("\\", "/") for p in event.tool.paths)
    if is_draft or event.tool.command.startswith("mem ") or event.tool.kind not in WORK_KINDS:
        return
    count = counter.count_call(event.session)
    first = event.settings["checkpoints.suggest_after"]
    # A subagent's calls count, but the suggestion waits for the main conversation's next one.
    if first and count >= first and not event.agent_id:
        number = (count - first) // event.settings["checkpoints.suggest_every"]
        if event.session.claim(f"work-{number}"):
            advice = "At the next natural break, suggest /checkpoint to the user."
            yield Context("a suggestion", f"{count} work calls since the last checkpoint. {advice}")


HANDLERS = {
    "SessionStart": on_session_start,
    "UserPromptSubmit": on_prompt,
    "PreCompact": on_compact,
    "Stop": renew_copy,
    "SessionEnd": on_session_end,
    "PostToolUse": on_work,
}
