"""What the model is asked when triage fires, and the files that hold the details."""

from __future__ import annotations

import json
import os

from memhooks.core import activity_log
from memhooks.core.budget import clipped, fenced
from memhooks.core.drafts import outline
from memhooks.core.event import Context
from memhooks.detection.turns import CATEGORIES
from memhooks.features.triage import batches
from memhooks.records.saving import REVERSAL
from memhooks.records.validation import draft_schema
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memhooks.core.event import Event
    from memhooks.core.project import Project
    from memhooks.core.settings import Settings
    from memhooks.detection.turns import Fact

SHOWN_LIMIT = 45
RETOLD_LIMIT = 2500
# All that a person's screen gets. `mem triage` prints the request.
POINTER = 'Worth keeping? "{excerpt}"{more} Run `mem triage {batch}`.'
# The screen also shows a command's first three lines, so these are for the person too.
BY_YOURSELF = """This conversation may hold a {label} worth keeping.
It is saved only if it is settled, and will still matter in a month.
No agent or skill is needed.

If it is not worth keeping, run `mem dismiss {key}`. Otherwise send both of these tool calls in \
ONE message:
1. Write a draft to {folder}{name}.json
   Name its subject, so that it can be understood alone. Add nothing that was not said: a required \
text that was not is "Not stated."
   Format (? marks an optional key): {outline}
2. Run `mem create {name}.json --unless-similar`
{reversal}
Then tell the user in one line what was saved, or that nothing was.

{noticed}"""
BY_AGENTS = """This conversation may hold something worth keeping.
Agents draft it, and check each draft against what was said.
Use the memory-management skill now.

{scores}"""
CONTEXT_FILE = """# Category: {category}

{description}

Draft path: {draft} (for a second fact, add -2 before .json)
Format (? marks an optional key): {outline}

What was noticed, each after its key, and the conversation around it:

{excerpts}
"""


def request(event: Event, facts: list[Fact], on_sent: Callable[[], None]) -> Context:
    project, batch = event.project, os.urandom(3).hex()
    batches.clear_old(project)
    needs_agents = len(facts) > 1 or project.settings["triage.pipeline"] == "always"
    groups = {name: [fact for fact in facts if fact["category"] == name] for name in CATEGORIES}
    entries = [_entry(project, batch, name, group) for name, group in groups.items() if group]
    steps = _by_agents(entries) if needs_agents else _by_yourself(event, batch, facts[0])
    data = {"categories": entries, "parallel_config": _parallel_config(project.settings)}
    block = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    text = f"{steps}\n<triage_data>{block}</triage_data>"
    batches.write(project, f"{batch}.txt", text)
    activity_log.note(project, "triage", categories=[entry["category"] for entry in entries])
    if event.is_watched:
        text = _pointer(batch, facts)
    return Context("a triage request, which will be repeated", text, on_sent=on_sent)


def _pointer(batch: str, facts: list[Fact]) -> str:
    """The excerpt stands outside a fence here, so only its words are kept."""
    words = "".join(char if char not in '<>[]`"' else " " for char in facts[0]["excerpt"])
    more = f" and {len(facts) - 1} more." if len(facts) > 1 else ""
    return POINTER.format(excerpt=one_line(words, SHOWN_LIMIT), more=more, batch=batch)


def _by_yourself(event: Event, batch: str, fact: Fact) -> str:
    category, noticed = fact["category"], fact["excerpt"]
    if fact.get("session") != event.session.id:  # The model has not seen that conversation.
        said = clipped(str(fact.get("context", "")), RETOLD_LIMIT)
        noticed += f"\n\nIt is from an earlier session:\n{said}"
    return BY_YOURSELF.format(
        label=category.replace("tech_debt", "piece of tech debt"),
        key=fact["key"],
        folder=os.path.join(event.project.local("drafts"), ""),
        name=f"triage-{batch}-{category}",
        outline=outline(draft_schema(category)),
        reversal=REVERSAL,
        noticed=fenced(noticed),
    )


def _by_agents(entries: list[dict[str, Any]]) -> str:
    scores = (f"- {entry['category']} (score {entry['score']})" for entry in entries)
    return BY_AGENTS.format(scores="\n".join(scores))


def _entry(project: Project, batch: str, category: str, facts: list[Fact]) -> dict[str, Any]:
    name = f"triage-{batch}-{category}"
    description = project.settings[f"categories.{category}.description"]
    excerpts = (f"NOTICED {f['key']}: {f['excerpt']}\n\n{f.get('context', '')}" for f in facts)
    text = CONTEXT_FILE.format(
        category=category,
        description=description,
        draft=project.local("drafts", f"{name}.json"),
        outline=outline(draft_schema(category)),
        excerpts="\n\n".join(map(fenced, excerpts)),
    )
    return {
        "category": category,
        "score": max(fact["score"] for fact in facts),
        "description": description,
        "context_file": batches.write(project, f"{name}.md", text),
    }


def _parallel_config(settings: Settings) -> dict[str, Any]:
    default = settings["triage.parallel.default_model"]
    models = {name: settings[f"triage.parallel.category_models.{name}"] for name in CATEGORIES}
    return {
        "enabled": settings["triage.parallel.enabled"],
        "category_models": {name: default if m == "default" else m for name, m in models.items()},
        "verification_model": settings["triage.parallel.verification_model"],
        "default_model": default,
    }
