"""What a new session is told of the last one on its branch."""

from __future__ import annotations

import time

from memhooks.core.event import Context
from memhooks.sessions import log
from memhooks.sessions.branches import Branch
from memhooks.text.wording import DAY, age, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event
    from memhooks.core.project import Project

# With its introduction and its fence, a handover stays within 1,500 characters.
ROOM = 1240
INTRODUCTION = (
    "Working State: where the last session on this branch stopped, {age}. "
    "Go on with it only if the user asks to."
)
# Enough for a long weekend.
RECENT_SECONDS = 4 * DAY


def due(project: Project, branch: Branch) -> log.Entry | None:
    """The branch's last entry, unless its work is over."""
    entry = _last_on(project, branch)
    if not entry.id or branch.has_ended(entry.sha, entry.bases, entry.ended):
        return None
    if branch.is_default and time.time() - entry.ended > RECENT_SECONDS:
        return None
    if entry.uncommitted and (branch.is_default or branch.tip != entry.sha):
        entry.uncommitted = log.uncommitted(entry.uncommitted, branch.git.modified())
    return entry if entry.uncommitted or not branch.is_default else None


def end(project: Project, branch: Branch) -> bool:
    """Hand nothing over until more work is done there. Returns whether there was a handover."""
    with log.lock(project):
        last = _last_on(project, branch)
        log.hand_over(project, log.Entry(branch=branch.name, worked_at=time.time()))
    return bool(last.id)


def _last_on(project: Project, branch: Branch) -> log.Entry:
    noted = (log.last_on(project, name) for name in branch.names())
    return next((each for each in noted if each.branch), log.Entry())


def send(event: Event, entry: log.Entry, branch: Branch) -> Context:
    task = " ".join(filter(None, [entry.title and f"{entry.title}.", *entry.asked[:1]]))
    later = [text for text in entry.asked[1:] if text != entry.last_prompt]
    is_report_last = entry.report == entry.last_reply
    # Each line's text, and its weight where the room does not suffice.
    lines = {
        "Before that session": (entry.earlier_task, 3),
        "Task": (task, 4),
        "Limits stated": (" / ".join(entry.limits), 3),
        "Asked later": (" / ".join(later[-3:]), 3),
        "Last report": ("" if is_report_last or entry.outcome else entry.report, 4),
        "Compaction's summary": (entry.summary.rpartition("\n")[2] * entry.is_summary_current, 4),
        "Last prompt": ("" if entry.last_prompt[:99] in task else entry.last_prompt, 2),
        "Last reply": (entry.last_reply, 6 if is_report_last and not entry.outcome else 2),
        "Outcome": (entry.outcome, 4),
        "Next": ("; ".join(entry.next_steps), 6),
        "Last commit": ("".join(entry.commits[-1:]), 1),
        "Uncommitted": (some(list(entry.uncommitted), 3), 1),
        "Since then": (branch.commits_since(entry.sha), 2),
    }
    recap = " ".join(filter(None, [entry.earlier_task, task]))
    carried = " ".join([log.shortened(recap, 300), *(s for s in entry.limits if s not in recap)])
    event.session.set("handed_over", log.shortened(carried, 600))
    event.shared["task"] = " ".join([task, *entry.next_steps])
    more = f"- All of it: `mem transcript {entry.id}`"
    text = "\n".join([*fitted(lines, ROOM - len(more)), more])
    return Context("the handover", INTRODUCTION.format(age=age(entry.ended)), stored=text)


def fitted(lines: dict[str, tuple[str, int]], room: int) -> list[str]:
    """The lines that have a text. What a short one leaves of its share goes to the longer ones."""
    lines = {name: line for name, line in lines.items() if line[0]}
    room -= sum(len(f"- {name}: \n") for name in lines)
    weights, texts = sum(weight for _, weight in lines.values()), {}
    for name, (text, weight) in sorted(lines.items(), key=lambda i: len(i[1][0]) / i[1][1]):
        end_share = 0.3 if name == "Task" else 0.6
        texts[name] = log.shortened(text, room * weight // weights, end_share)
        room, weights = room - len(texts[name]), weights - weight
    return [f"- {name}: {texts[name]}" for name in lines]
