"""The checkpoints' part in each event. Imports wait: the counting hook runs on every edit."""

from __future__ import annotations

from memhooks.event import Context, Event, Notice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.event import Outputs

WORK_TOOLS = ("Edit", "Write", "Bash", "Task", "Agent")
GIT_SECONDS = 1
KEEP_IN_SUMMARY = (
    "Keep in the summary: the task, each decision with its reason, approaches that failed, "
    "the paths of the key files, open blockers, and the next step. Give paths, not file contents."
)


def on_session_start(event: Event) -> Outputs:
    from memhooks.checkpoints import briefing, working_state

    memory = working_state.load(event.project)
    path = event.project.shown(working_state.path_of(event.project))
    if text := memory.for_model():
        introduction = briefing.introduction(event.project, memory)
        yield Context("MEMORY.md", introduction, stored=text, source=path)
    if memory.line_count >= working_state.WARN_FROM_LINES:
        yield Notice(f"{path} has {memory.line_count} lines. Keep it under 200.", once=True)
    working_state.create_if_missing(event.project)


def on_compact(event: Event) -> Outputs:
    yield Context("what to keep", KEEP_IN_SUMMARY)
    save_position(event)


def save_position(event: Event) -> None:
    from memhooks.checkpoints import working_state
    from memhooks.toolkit.git import NONE, Git
    from memhooks.toolkit.text import some, timestamp

    git = Git(event.project.root, GIT_SECONDS)
    branch = git.branch()
    position = {
        "Branch": branch,
        "Saved": f"{timestamp()}, at {git.sha()}, on {event.name}",
        "Modified": "" if branch == NONE else "not known: git was too slow",
        "Resume": "/checkpoint resume",
    }
    # First what is quick: in a huge repo the client may end us while git lists its files.
    working_state.update(event.project, position)
    if (modified := git.modified()) is not None:
        working_state.update(event.project, {"Modified": some(modified, 10) or "nothing"})


def on_work(event: Event) -> Outputs:
    from memhooks.checkpoints import counter

    is_ours = event.text("tool_input", "command").startswith("mem ") or (
        "_memory/local/drafts/" in event.text("tool_input", "file_path")
    )
    if is_ours or event.text("tool_name") not in WORK_TOOLS:
        return
    count = counter.count_call(event.session)
    first = event.settings["checkpoints.suggest_after"]
    # A subagent's calls count, but the suggestion waits for the main conversation's next one.
    if first and count >= first and not event.text("agent_id"):
        number = (count - first) // event.settings["checkpoints.suggest_every"]
        if counter.claim_suggestion(event.session, number):
            advice = "At the next natural break, suggest /checkpoint to the user."
            yield Context("a suggestion", f"{count} work calls since the last checkpoint. {advice}")


HANDLERS = {
    "SessionStart": on_session_start,
    "PreCompact": on_compact,
    "SessionEnd": save_position,
    "PostToolUseAsync": on_work,
}
