"""`memsetup sync`: send the outbox to Graphiti, or allow or forbid that."""

from pathlib import Path

from memhooks.api import PERSONAL_FILE, Project, activity_log, outbox, server, wording
from memsetup.errors import SetupError
from memsetup.memory.graphiti import consent
from memsetup.memory.graphiti.delivery import Delivery, require_sdk
from memsetup.memory.opening import open_project

DISCLOSURE = """\
From now on, this leaves your machine for {url}. Memories go with secrets masked.
  - captures: the excerpts of your conversations that the hooks save, task outcomes included;
  - the team's records, as you save, update, share or retire them;
  - your searches of the graph, which the model is now told to make before a task;
  - your header, if you set one in {variable} or graphiti.header.
These stay here: records saved with --private, and the session summaries that the model drafts.
Your consent is in {file}, outside git. It holds for this URL only.
Take it back with `memsetup sync --disable`.
To send the records that the team already has, run `memsetup sync --resend`."""
ONLY_QUEUED = (
    "Graphiti has only queued them, and does not say if its model fails later. "
    "If searches miss a record, run `memsetup sync --resend`."
)


def run(
    root: Path, enable: bool, disable: bool, retry: bool, full_batches: bool, resend: bool
) -> int:
    if enable + disable + (retry or full_batches or resend) > 1:
        raise SetupError("--enable and --disable each go alone, with no other option.")
    if disable:
        return _disable(root)
    project = open_project(root, "automation")
    return _enable(project) if enable else _deliver(project, retry, full_batches, resend)


def _enable(project: Project) -> int:
    require_sdk()
    consent.give(project)
    url = consent.shown(consent.server_url(project))
    file = project.shown(f"{project.main_root}/{PERSONAL_FILE}")
    print(DISCLOSURE.format(url=url, file=file, variable=server.HEADER_VARIABLE))
    if waiting := len(outbox.waiting(project)):
        items = wording.counted(waiting, "item")
        print(f"Also to be sent: {items} from before. See `mem outbox list`.")
    return 0


def _disable(root: Path) -> int:
    """Works whatever has become of the set-up."""
    if not root.is_dir():
        raise SetupError(f"{root} is not a folder.")
    project = Project(str(root))
    was_allowed = project.settings[consent.URL_KEY]
    consent.withdraw(project)
    if was_allowed:
        print("Nothing more is queued or sent. What Graphiti already has stays there.")
    else:
        print(f"Sending was not enabled for {root}.")
    return 0


def _deliver(project: Project, retry: bool, full_batches: bool, resend: bool) -> int:
    url, delivery = consent.require(project), Delivery(project)
    try:
        require_sdk()
    except SetupError as error:
        # When a hook started this, nobody reads its output.
        activity_log.log_error(project, "sync", str(error))
        raise
    if resend:
        print(
            f"Sending the team's {wording.counted(delivery.queue_team_records(), 'record')} again."
        )
    delivery.run(retry, full_batches)
    print(f"{consent.shown(url)} accepted {wording.counted(delivery.accepted, 'item')}.")
    if delivery.accepted:
        print(ONLY_QUEUED)
    for failure in delivery.failures:
        print(f"Failed: {wording.one_line(failure)}")
    if waiting := len(outbox.waiting(project)):
        print(f"Still waiting: {waiting}.")
    if failed := len(outbox.failed(project)):
        print(f"Kept as failed: {failed}. `memsetup sync --retry` sends them again.")
    return int(bool(delivery.failures))
