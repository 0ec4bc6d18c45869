"""`memsetup import`: copy a claude-memory store, with its settings."""

import json
from contextlib import nullcontext
from pathlib import Path

from memhooks.api import CONFIG_FILE, PERSONAL_ONLY, Store, files, secrets, wording
from memsetup.memory.importers.records import RecordPlan, plan_records
from memsetup.memory.importers.settings import SettingsPlan, plan_settings
from memsetup.memory.importers.source import Source
from memsetup.memory.opening import open_project
from memsetup.memory.settings_file import SettingsFile

KEYS_SHOWN = 20


def run(root: Path, dry_run: bool) -> int:
    """Returns 1 when a record was left behind because it could not be read."""
    project = open_project(root, "store")
    source, config = Source(root), SettingsFile(project.root, CONFIG_FILE)
    settings = plan_settings(project, source.settings, config.values)
    with nullcontext() if dry_run else Store(project).lock():
        records = plan_records(project, source)
        if not dry_run:
            for path, data in records.writes.items():
                files.write_text(path, files.pretty(data))
            config.change(settings.values)
    print("\n".join(_summary(records, settings, dry_run)))
    return int(bool(records.unreadable))


def _summary(records: RecordPlan, settings: SettingsPlan, dry_run: bool) -> list[str]:
    personal = sum(data["category"] == PERSONAL_ONLY for data in records.writes.values())
    team = len(records.writes) - personal
    lines = [
        f"{'Would import' if dry_run else 'Imported'} "
        f"{wording.counted(len(records.writes), 'record')}: "
        f"{team} for the team, {personal} personal (session summaries). "
        f"Already there: {records.already_there}."
    ]
    sections = {
        "Changed on the way": [f"{name}: {what}" for name, what in records.changed.items()],
        "Skipped": [f"{name}: {why}" for name, why in records.skipped.items()],
        f"Settings for {CONFIG_FILE}": [
            f"{key} = {json.dumps(value, ensure_ascii=False)}"
            for key, value in settings.values.items()
        ],
        "Settings left out": [
            f"{wording.some(keys, KEYS_SHOWN)}: {why}" for why, keys in settings.skipped.items()
        ],
    }
    for title, items in sections.items():
        if items:
            lines += [f"{title}:", *(f"  {wording.one_line(secrets.mask(item))}" for item in items)]
    if team and not dry_run:
        lines.append(
            "Read the new files in _memory/ before you commit them. The old store is unchanged; "
            "turn its plugin off, or both will recall."
        )
    return lines
