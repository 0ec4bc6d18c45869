"""Learning at a person's request: it says what goes where, asks, and lists what it learned."""

from __future__ import annotations

import sys
import time

from memhooks.core.errors import MemError
from memhooks.hosts import transcripts
from memhooks.hosts.headless import HEADLESS, ClaudeCode, own_notes
from memhooks.learning import status
from memhooks.learning.model import Model, require_own_settings
from memhooks.learning.run import Run
from memhooks.learning.status import Status
from memhooks.text.wording import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.commands import Call
    from memhooks.core.project import Project
    from memhooks.hosts.transcripts import Transcript
    from memhooks.learning.run import Part

    Plan = list[tuple[Model, list[Part]]]


def learn(call: Call) -> None:
    project = call.project
    require_own_settings(project)
    found = transcripts.at(call.places) if call.places else _attended_sessions(project)
    if call.dry_run:
        run = Run(project, found)
        texts = [run.request(batch).text for _, batch in _plan(call, run, found)]
        call.show({"requests": texts}, "\n".join(texts) or "There is nothing new to learn from.")
        return
    with status.lock(project):
        run = Run(project, found)
        if plan := _plan(call, run, found):
            _ask(call, run, plan)
            _send(call, run, plan)
        else:
            call.show({"learned": [], "said_again": []}, "There is nothing new to learn from.")


def _attended_sessions(project: Project) -> list[Transcript]:
    """A script's prompts are not a person's words, unless a hook was told that one was there."""
    waiting = {session_id: path for session_id, _, path in status.waiting(project)}
    kept = (
        t for t in transcripts.of_project(project) if not t.is_scripted or t.session_id in waiting
    )
    return [*kept, *filter(None, map(transcripts.opened, waiting.values()))]


def _plan(call: Call, run: Run, found: list[Transcript]) -> Plan:
    """Each session goes to the client that had it, unless the person has a command of their own."""
    project = call.project
    notes = [] if call.places else own_notes(project.main_root)
    if command := project.settings["learning.command"]:
        model = Model(project, command, None)
        return [(model, batch) for batch in run.batches(found, notes)]
    groups: dict[tuple[str, str], list[Transcript]] = {(ClaudeCode.name, ""): []}
    for transcript in filter(run.is_unread, found):
        groups.setdefault((transcript.client, transcript.provider), []).append(transcript)
    plan: Plan = []
    for (name, provider), group in groups.items():
        client = HEADLESS[name](provider)
        if call.places and not client.installed_program():
            client = next((c() for c in HEADLESS.values() if c().installed_program()), client)
        elif not call.places:
            here = status.destination(client)
            moved = {each for each, where, _ in status.waiting(project) if where != here}
            moved = moved if client.serves_job else set()
            if skipped := [each for each in group if each.session_id in moved]:
                had = f"{counted(len(skipped), 'session')} had another endpoint"
                call.warn([f"{had}. To send one all the same: --from {skipped[0].path}"])
                group = [each for each in group if each not in skipped]
        model = Model(project, client.installed_program(), client)
        own = notes if name == ClaudeCode.name else []
        plan += [(model, batch) for batch in run.batches(group, own)]
    return plan


def _ask(call: Call, run: Run, plan: Plan) -> None:
    for model in dict.fromkeys(model for model, _ in plan):
        batches = [batch for each, batch in plan if each is model]
        size = sum(len(run.request(batch).text) for batch in batches)
        sources = counted(len({part.key for batch in batches for part in batch}), "session")
        _tell(
            f"Excerpts of {sources} go to {model.title}: {counted(len(batches), 'request')}, "
            f"about {size:,} characters, and the lessons learned on the way."
        )
    if call.yes:
        return
    if not sys.stdin.isatty():
        raise MemError("nothing was sent. Add --yes to send it, or --dry-run to read it first.")
    _tell("Send it? [y/N] ", end="")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise MemError("nothing was sent")


def _send(call: Call, run: Run, plan: Plan) -> None:
    try:
        for number, (model, batch) in enumerate(plan, 1):
            _tell(f"Request {number} of {len(plan)} ...")
            call.warn([f"not kept: {each}" for each in run.learn(batch, run.request(batch), model)])
    except (MemError, OSError) as error:
        Status(call.project).change(ran_at=time.time(), error=str(error))
        if not call.json and (learned := run.learned()):
            print(*(f"  {each.statement()}" for each in learned), sep="\n")
        raise MemError(f"{error}. `mem learn` will go on from this request.") from None
    run.finish()
    learned = run.learned()
    lines = [f"Learned {counted(len(learned), 'lesson')}."]
    lines += [f"  {each.statement()}" for each in learned]
    if again := run.said_again.difference(each.id for each in learned):
        lines.append(f"{counted(len(again), 'known lesson')} came up again.")
    if learned:
        lines.append("They are in use, for you alone. `mem review` keeps, shares or drops them.")
    listed = [{"id": each.id, "text": each.statement()} for each in learned]
    call.show({"learned": listed, "said_again": sorted(run.said_again)}, "\n".join(lines))


def _tell(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
