"""Emptying the outbox: batches, tries and back-off. An item goes only once it is accepted."""

import math
from dataclasses import dataclass, field
from importlib.util import find_spec
from time import sleep

from memhooks.api import MemError, Project, Store, activity_log, files, outbox, server
from memsetup.errors import SetupError
from memsetup.memory.graphiti import consent
from memsetup.memory.graphiti.items import VERSION, Item, set_aside

# Not `.json`, so that nothing tries to read the file again.
INVALID_SUFFIX = ".invalid"


def require_sdk() -> None:
    if not find_spec("mcp"):
        raise SetupError(
            "sending needs the `mcp` package. Install memsetup with its extra, memsetup[graphiti], "
            "on Python 3.11 or newer."
        )


@dataclass
class Delivery:
    project: Project
    accepted: int = 0
    failures: list[str] = field(default_factory=list)

    def run(self, retry: bool, full_batches: bool) -> None:
        size = self.project.settings["automation.outbox.batch_size"]
        # A second sync waits its turn: leaving could strand what the first will not look at.
        with files.Lock(self.project.personal_path(".sync.lock"), wait=math.inf):
            if retry:
                for path in outbox.failed(self.project):
                    self._read(path)
                outbox.retry_failed(self.project)
            while len(batch := self._next_batch(size)) >= (size if full_batches else 1):
                if not self._deliver(batch):
                    return  # The later batches keep their tries for when the server is back.

    def queue_team_records(self) -> int:
        """Oldest first, so that Graphiti meets a reversal after what it reverses."""
        project, store = self.project, Store(self.project)
        queued = (outbox.read_item(path).get("episode") for path in outbox.waiting(project))
        bodies = [episode.get("episode_body") for episode in queued if isinstance(episode, dict)]
        records = sorted(store.records(private=False), key=lambda r: r.seconds("updated_at") or 0)
        for record in records:
            if outbox.episode_of(project, record, "resend")["episode_body"] not in bodies:
                outbox.queue(project, record, "resend")
        self.failures += store.problems
        return len(records)

    def _next_batch(self, size: int) -> list[Item]:
        batch: list[Item] = []
        for path in outbox.waiting(self.project):
            item = self._read(path)
            if item and item.data["version"] != VERSION:
                item.count_failure(
                    f"its format is version {item.data['version']}; upgrade memsetup"
                )
                self._give_up(item)
            elif item:
                batch.append(item)
            if len(batch) == size:
                break
        return batch

    def _read(self, path: str) -> Item | None:
        try:
            return Item.read(self.project, path)
        except FileNotFoundError:
            return None
        except (OSError, MemError) as error:
            kept = set_aside(self.project, path, INVALID_SUFFIX)
            self.failures.append(f"{error}. It is kept as {self.project.shown(kept)}")
            activity_log.log_error(self.project, "sync", self.failures[-1])
            return None

    def _deliver(self, batch: list[Item]) -> bool:
        """Settle each item. Returns whether the server is still worth talking to."""
        settings, is_answering = self.project.settings, False
        while batch:
            is_answering = self._try_once(batch)
            for item in [i for i in batch if i.tries >= settings["automation.outbox.tries"]]:
                batch.remove(item)
                self._give_up(item)
            if batch:
                doublings = min(item.tries for item in batch) - 1
                sleep(settings["automation.outbox.backoff_seconds"] * 2**doublings)
                for _ in batch:
                    activity_log.note(self.project, "retry")
        return is_answering

    def _try_once(self, batch: list[Item]) -> bool:
        """Leaves the failed items in the batch. Returns whether the server answered any."""
        from memsetup.memory.graphiti.client import Server, send

        # Read anew: the user may have withdrawn, or a pull changed the URL, since the start.
        project, offered = Project(self.project.root), list(batch)
        url = consent.require(project)
        failures = send(
            Server(url, server.headers(project, url)),
            [item.episode for item in offered],
            lambda position: offered[position].mark_accepted(),
        )
        self.accepted += len(offered) - len(failures)
        for position, failure in failures.items():
            offered[position].count_failure(failure.reason)
        batch[:] = [offered[position] for position in failures]
        return len(failures) < len(offered) or any(f.is_refusal for f in failures.values())

    def _give_up(self, item: Item) -> None:
        set_aside(self.project, item.path)
        self.failures.append(f"{item.episode['name']}: {item.data['error']}")
