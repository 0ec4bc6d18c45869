"""What the model gets when triage fires: a short request, and a context file for each category."""

from __future__ import annotations

import json
import os
import time

from memhooks.core import files, journal
from memhooks.core.budget import fenced
from memhooks.core.drafts import outline
from memhooks.core.event import Context
from memhooks.features.store.record import FOLDERS
from memhooks.features.store.validation import draft_schema
from memhooks.text.wording import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memhooks.core.project import Project
    from memhooks.core.settings import Settings
    from memhooks.features.capture.turns import Fact

OPENING = "This conversation may hold something worth keeping. Use the memory-management skill now."
CONTEXT_FILE = """# Category: {category}

{description}

Draft path: {draft} (for a second fact, add -2 before .json)
Format (? marks an optional key): {outline}

What was noticed, and the conversation around it:

{excerpts}
"""


def request(project: Project, facts: list[Fact], on_sent: Callable[[], None]) -> Context:
    _clear_old_files(project)
    batch = os.urandom(3).hex()
    groups = {name: [fact for fact in facts if fact["category"] == name] for name in FOLDERS}
    entries = [_entry(project, batch, name, group) for name, group in groups.items() if group]
    data = {"categories": entries, "parallel_config": _parallel_config(project.settings)}
    block = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    lines = [f"- {entry['category']} (score {entry['score']})" for entry in entries]
    journal.note(project, "triage", categories=[entry["category"] for entry in entries])
    text = "\n".join([OPENING, *lines, f"<triage_data>{block}</triage_data>"])
    return Context("a triage request, which will be repeated", text, on_sent=on_sent)


def _entry(project: Project, batch: str, category: str, facts: list[Fact]) -> dict[str, Any]:
    base = project.local("drafts", f"triage-{batch}-{category}")
    description = project.settings[f"categories.{category}.description"]
    excerpts = (f"NOTICED {fact['key']}: {fact['excerpt']}\n\n{fact['context']}" for fact in facts)
    text = CONTEXT_FILE.format(
        category=category,
        description=description,
        draft=f"{base}.json",
        outline=outline(draft_schema(category)),
        excerpts="\n\n".join(map(fenced, excerpts)),
    )
    files.write_text(f"{base}.md", text, durable=False)
    return {
        "category": category,
        "score": max(fact["score"] for fact in facts),
        "description": description,
        "context_file": f"{base}.md",
    }


def _parallel_config(settings: Settings) -> dict[str, Any]:
    default = settings["triage.parallel.default_model"]
    models = {name: settings[f"triage.parallel.category_models.{name}"] for name in FOLDERS}
    return {
        "enabled": settings["triage.parallel.enabled"],
        "category_models": {name: default if m == "default" else m for name, m in models.items()},
        "verification_model": settings["triage.parallel.verification_model"],
        "default_model": default,
    }


def _clear_old_files(project: Project) -> None:
    for path in files.listing(project.local("drafts"), ""):
        if (
            os.path.basename(path).startswith("triage-")
            and time.time() - os.path.getmtime(path) > DAY
        ):
            files.remove(path)
