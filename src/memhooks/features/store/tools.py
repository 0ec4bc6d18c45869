"""The store's tools in `mem serve`."""

from __future__ import annotations

from memhooks.core.drafts import outline
from memhooks.core.errors import MemError
from memhooks.features.store.service import SimilarError, StoreService
from memhooks.features.store.views import as_text
from memhooks.mcp.tool import Tool, answer, parameter, parameters
from memhooks.records.categories import FOLDERS
from memhooks.records.saving import REVERSAL
from memhooks.records.validation import REQUIRED_IN_DRAFT, draft_schema

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

MOST_RESULTS = 20


def search(project: Project, arguments: dict[str, Any]) -> str:
    query, file = arguments.get("query", ""), arguments.get("file", "")
    if not (query.strip() or file):
        raise MemError("Give a query, a file, or both.")
    service = StoreService(project, by_agent=True)
    found = service.search(query, min(int(arguments.get("limit", 0)), MOST_RESULTS), file=file)
    return answer(found["tally"], found["text"], service.warnings)


def show(project: Project, arguments: dict[str, Any]) -> str:
    return answer("", as_text(StoreService(project, by_agent=True).show(arguments["id"])))


def save(project: Project, fields: dict[str, Any]) -> str:
    service = StoreService(project, by_agent=True)
    private, unless_similar = fields.pop("private", False), fields.pop("unless_similar", False)
    try:
        record = service.create(fields, private, unless_similar=unless_similar)
    except SimilarError as error:
        advice = f"{error} If it is a different fact, save it without unless_similar."
        raise MemError(answer(advice, error.listing)) from None
    saved = f"Saved {record['id']} in {project.shown(record['path'])}"
    return answer("\n".join([saved, *service.notes]), "", service.warnings)


def update(project: Project, fields: dict[str, Any]) -> str:
    service = StoreService(project, by_agent=True)
    record_id, version = fields.pop("id"), fields.pop("if_version", None)
    summary, forget = fields.pop("summary", ""), fields.pop("forget", False)
    if fields.get("check", {}).get("match") == "":
        fields["check"] = None  # A null would count as a parameter that is not used.
    record = service.update(record_id, fields, version, summary, forget=forget)
    return answer("\n".join([f"Updated {record['id']}", *service.notes]), "", service.warnings)


def retire(project: Project, arguments: dict[str, Any]) -> str:
    service = StoreService(project, by_agent=True)
    record = service.move(arguments["id"], "retire", arguments.get("reason", ""))
    return answer(f"{record['id']} is retired.", "", service.warnings)


def _fields(content: str, *left_out: str) -> dict[str, Any]:
    fields = {**draft_schema()["properties"], "content": parameter("object", content)}
    return {name: rule for name, rule in fields.items() if name not in left_out}


CONTENT_FORMATS = "Its keys depend on the category (? marks an optional key).\n" + "\n".join(
    f"{name}: {outline(draft_schema(name)['properties']['content'])}" for name in FOLDERS
)
ID = parameter("string", "The record's id, as search gives it.")
TOOLS = [
    Tool(
        "search",
        "Find the team's decisions, constraints, runbooks, preferences and notes. Use it before "
        "a task, and before you change a file. Each result is one line that starts with its id.",
        parameters(
            query=parameter("string", "A few key words."),
            file=parameter("string", "A path from the project's root: find what is known of it."),
            limit=parameter("integer", f"The most results, up to {MOST_RESULTS}."),
        ),
        search,
        read_only=True,
    ),
    Tool(
        "show",
        "Read a whole record or document, with its history and what is out of date in it.",
        parameters(["id"], id=parameter("string", "A record's id, or a document's path.")),
        show,
        read_only=True,
    ),
    Tool(
        "save",
        f"Save a fact that will still matter in a month, as a new record. {REVERSAL}",
        parameters(
            REQUIRED_IN_DRAFT,
            **_fields(CONTENT_FORMATS),
            private=parameter("boolean", "Keep it out of git, for this user alone."),
            unless_similar=parameter(
                "boolean",
                "Save nothing if a record is much like it, and list those records. "
                "Set it unless you have just searched.",
            ),
        ),
        save,
    ),
    Tool(
        "update",
        f"Change the given fields of a record. A list replaces the old list. {REVERSAL}",
        parameters(
            ["id"],
            id=ID,
            **_fields(
                "Only the keys that change, as in save. null removes a key.", "category", "check"
            ),
            check=parameter("object", 'As in save. {"match": ""} removes it.'),
            summary=parameter("string", "Why it changes, for the record's history."),
            forget=parameter("boolean", "Clear the history, which keeps the text that changed."),
            if_version=parameter("string", "Refuse unless show still gives this version."),
        ),
        update,
    ),
    Tool(
        "retire",
        "Stop recalling a record that is wrong or no longer applies. The user can restore it.",
        parameters(["id"], id=ID, reason=parameter("string", "Why, for the record's history.")),
        retire,
    ),
]
