"""Telling the user what a plan does."""

from memsetup.catalog import RUNTIME
from memsetup.install.plan import Plan

GROUPED_FOLDERS = (
    RUNTIME,
    ".claude/commands",
    ".claude/agents",
    ".claude/skills",
    ".codex/skills",
    ".gemini/commands",
    ".opencode/commands",
)
GROUP_FROM = 3


def summary(plan: Plan, dry_run: bool = False) -> str:
    sections = {
        ("Made", "Would make"): _grouped(plan.created),
        ("Changed", "Would change"): _grouped(plan.changed),
        ("Removed", "Would remove"): _grouped(plan.removed),
        ("Kept yours", "Would keep yours"): plan.kept,
        ("Saved your edits", "Would save your edits"): [
            f"{path} -> {copy}" for path, copy in plan.saved.items()
        ],
        ("Conflicts", "Would conflict"): [
            f"{path}: {advice}" for path, advice in plan.conflicts.items()
        ],
    }
    lines = []
    for titles, items in sections.items():
        if items:
            lines += [f"{titles[dry_run]}:", *(f"  {item}" for item in items)]
    if not (plan.writes or plan.removed):
        lines = ["Nothing to change."]
    reasons = [f"{path} {reason}" for path, reason in plan.reasons.items() if path in plan.writes]
    return "\n".join([*lines, *(f"Note: {note}" for note in [*reasons, *plan.notes])])


def _grouped(paths: list[str]) -> list[str]:
    for folder in GROUPED_FOLDERS:
        inside = [path for path in paths if path.startswith(f"{folder}/")]
        if len(inside) >= GROUP_FROM:
            paths = [path for path in paths if path not in inside]
            paths.append(f"{folder}/ ({len(inside)} files)")
    return sorted(paths)
