"""Finding the few records that bear on a text, and wording them for the model."""

from __future__ import annotations

from memhooks.core import journal
from memhooks.core.event import Context
from memhooks.features.store.record import FOLDERS
from memhooks.text.secrets import mask
from memhooks.text.wording import age, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.session import Session
    from memhooks.core.settings import Settings
    from memhooks.features.store.record import Record
    from memhooks.features.store.store import Store
    from memhooks.search.results import Result

BUDGET = 1850
SHORTEST_LINE = 150
REMEMBERED_PER_SESSION = 500


class Recall:
    def __init__(
        self,
        store: Store,
        query: str,
        limit: int | None = None,
        gate: bool = True,
        only: str | None = None,
    ) -> None:
        settings = store.settings
        self.store = store
        self.limit = settings["retrieval.max_inject"] if limit is None else limit
        self.categories = [
            name
            for name in FOLDERS
            if settings[f"categories.{name}.enabled"] and only in (None, name)
        ]
        skipped = [name for name in FOLDERS if name not in self.categories]
        self.expired: list[Record] = []
        asked = self.limit
        while True:
            self.result: Result = store.index().search(query, asked, skipped, gate)
            found = store.read_hits([hit.path for hit in self.result.hits])
            self.expired = [record for record in found if record.is_expired(settings)]
            if len(found) < asked or asked >= self.limit + len(self.expired):
                break
            asked = 2 * (self.limit + len(self.expired))
        current = [record for record in found if record not in self.expired]
        self.records = sorted(current[: self.limit], key=lambda record: record.is_capture)

    def tally(self) -> str:
        searched = sum(map(self.store.index().count, self.categories))
        return f"Searched {searched} memories, found {len(self.records)} relevant"

    def note(self, trigger: str) -> None:
        found = [record.id for record in self.records]
        journal.note(self.store.project, "search", trigger=trigger, found=found)

    def as_context(self, session: Session, introduction: str) -> Context | None:
        """Those of the records that this context has not had yet."""
        recalled = session.get("recalled", [])
        fresh = [record for record in self.records if _identity(record) not in recalled]
        if not fresh:
            return None
        remembered = [*recalled, *map(_identity, fresh)][-REMEMBERED_PER_SESSION:]
        return Context(
            "recalled records",
            introduction,
            stored=listing(self.store, fresh),
            source="`mem search`",
            on_sent=lambda: session.set("recalled", remembered),
        )


def is_recall_on(settings: Settings) -> bool:
    return bool(settings["retrieval.enabled"] and settings["retrieval.max_inject"])


def reports_numbers(store: Store) -> bool:
    return "automation" in store.project.features and store.settings["automation.rules.enabled"]


def listing(store: Store, records: list[Record], budget: int = BUDGET) -> str:
    """A line for each record. Short lines leave their share of the budget to the long ones."""
    lines = [line_of(store, record) for record in records]
    for done, position in enumerate(sorted(range(len(lines)), key=lambda p: len(lines[p]))):
        share = max(budget // (len(lines) - done), SHORTEST_LINE)
        lines[position] = one_line(lines[position], share)
        budget -= len(lines[position]) + 1
    return "\n".join(lines)


def line_of(store: Store, record: Record) -> str:
    marks = [record.category, age(record.seconds("updated_at"))]
    if record.data.get("branch"):
        marks.append(f"on {one_line(record.data['branch'], 60)}")
    if record.source:
        marks.append(f"from {record.source}")
    if record.data.get("unreviewed"):
        marks.append("unreviewed")
    if record.missing_files(store.project.root):
        marks.append("possibly stale: its files are gone")
    gist = record.gist()
    text = gist if record.title.rstrip("….") in gist[:130] else f"{record.title}. {gist}"
    return f"- {record.id} ({', '.join(marks)}): {one_line(mask(text))}"


def _identity(record: Record) -> str:
    return f"{record.id}:{record.version}"
