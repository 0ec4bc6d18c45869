"""The characters that the set-up adds to the model's context."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from memhooks.api import BUDGET, RULES_FILE, is_recall_on
from memsetup.checks.readers.front_matter import read_front_matter
from memsetup.doctor.hooks import HookRun
from memsetup.doctor.original import Original
from memsetup.doctor.report import Line
from memsetup.install.installation import recorded_hashes

_LISTED_FOLDERS = (".claude/agents/", ".claude/commands/", ".claude/skills/")


def cost_lines(original: Original, runs: list[HookRun]) -> Iterator[Line]:
    sent = {run.trigger.event: len(run.context) for run in runs}
    rules = sum(len(file.text) for file in original.rules_files if file.path == RULES_FILE)
    start = {
        RULES_FILE: rules,
        "command, agent and skill descriptions": _descriptions(original),
        "stored memory": sent.get("SessionStart", 0),
    }
    parts = ", ".join(f"{name} {size:,}" for name, size in start.items() if size)
    total = f"{sum(start.values()):,} characters"
    yield Line("info", "At start", f"{total} ({parts})" if parts else total)

    prompt = f"{sent.get('UserPromptSubmit', 0):,} characters of CORE rules"
    settings = original.settings
    if (interval := settings["guardian.interval"]) > 1:
        prompt += f" on one prompt in {interval}"
    if original.has("store") and is_recall_on(settings):
        prompt += f", and up to about {BUDGET:,} more when records match"
    yield Line("info", "On each prompt", prompt)


def _descriptions(original: Original) -> int:
    """The client lists what the model may start, by name and description."""
    size = 0
    for name in recorded_hashes(original.root):
        if name.startswith(_LISTED_FOLDERS):
            fields = read_front_matter(original.repo.text(name) or "").fields
            texts = {key: field.text or "" for key, field in fields.items()}
            if "description" in texts and texts.get("disable-model-invocation") != "true":
                size += len(texts.get("name", PurePosixPath(name).stem) + texts["description"])
    return size
