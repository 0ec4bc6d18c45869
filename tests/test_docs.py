"""The manual against the product. MEMSETUP_WRITE_DOCS=1 writes the generated table anew."""

import json
import os
import re
import shlex
import statistics

import pytest
from typer.main import get_command

from memhooks.cli import build_parser
from memhooks.core.settings import load_schema
from memhooks.records.categories import FOLDERS
from memsetup.catalog import Catalog
from memsetup.cli import app
from repos import CHECKOUT, memsetup

README = (CHECKOUT / "README.md").read_text("utf-8")
PAGES = [*sorted(CHECKOUT.glob("docs/*.md")), CHECKOUT / "CONTRIBUTING.md"]
START = "<!-- generated: start -->\n"
FIRST_SETTINGS = (
    *("learning.enabled", "learning.daily_requests", "retrieval.enabled", "retrieval.max_inject"),
    *("retrieval.hold_back", "documents.paths", "notices.enabled", "triage.keep_personal"),
    *("guardian.interval", "guardian.on_missing_signal"),
)
# These defaults are too long for a table.
SHOWN_DEFAULTS = {
    "documents.paths": "[The usual places](documents.md)",
    "categories.CATEGORY.description": "One sentence each",
}


def settings_table(title, rules):
    """`rules` has for each key its rule by category, or under "" if it has no category."""
    rows = [f"\n## {title}\n", "| Setting | Default | Allowed | Meaning |", "|---|---|---|---|"]
    for key, by_category in rules.items():
        rule = next(iter(by_category.values()))
        allowed = ", ".join(rule.get("enum", [])) or rule["type"]
        if "minimum" in rule:
            allowed = f"{rule['minimum']} to {rule['maximum']}"
        defaults = {name: f"`{json.dumps(each['default'])}`" for name, each in by_category.items()}
        usual = statistics.mode(defaults.values())
        others = [f"{value} for {name}" for name, value in defaults.items() if value != usual]
        default = SHOWN_DEFAULTS.get(key) or "; ".join([usual, *others])
        meaning = ("Personal. " if rule.get("x-personal") else "") + rule["description"]
        if "" not in by_category and (lacking := [c for c in FOLDERS if c not in by_category]):
            meaning += f" Not for {', '.join(lacking)}."
        rows.append(f"| `{key}` | {default} | {allowed} | {meaning} |")
    return "\n".join(rows) + "\n"


def settings_tables():
    rules, by_pattern = load_schema()["properties"], {}
    for key, rule in rules.items():
        category = next((part for part in key.split(".") if part in FOLDERS), "")
        is_repeated = category and key.replace(category, "decision") in rules
        pattern = key.replace(category, "CATEGORY") if is_repeated else key
        by_pattern.setdefault(pattern, {})[category if is_repeated else ""] = rule
    first = {key: by_pattern.pop(key) for key in FIRST_SETTINGS}
    repeated = {key: by_pattern.pop(key) for key in list(by_pattern) if "CATEGORY" in key}
    tables = {"The ten that matter most": first, "For each category": repeated}
    return "".join(settings_table(*each) for each in (tables | {"The rest": by_pattern}).items())


def test_the_settings_page_follows_the_schema():
    page = CHECKOUT / "docs/settings.md"
    current = page.read_text("utf-8").partition(START)[0] + START + settings_tables()
    if os.environ.get("MEMSETUP_WRITE_DOCS") == "1":
        page.write_text(current, "utf-8")
    assert page.read_text("utf-8") == current


def test_every_command_and_answer_is_documented():
    catalog = Catalog(CHECKOUT)
    page = (CHECKOUT / "docs/commands.md").read_text("utf-8")
    mem_commands = build_parser([*catalog.features]).commands.summaries
    folder = CHECKOUT / "template/.claude/commands"
    slashes = [path.relative_to(folder).as_posix().split(".")[0] for path in folder.rglob("*.md*")]
    names = [f"`memsetup {name}" for name in get_command(app).commands]
    names += [f"`mem {name}" for name in mem_commands]
    names += [f"`/{name.replace('/', ':')}" for name in slashes]
    assert [name for name in names if name not in page] == []
    answers = (CHECKOUT / "docs/profiles.md").read_text("utf-8")
    assert [name for name in catalog.questions if f"`{name}`" not in answers] == []


@pytest.mark.parametrize("page", [CHECKOUT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+)", re.sub("`.*?`", "", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or f"({page.relative_to(CHECKOUT).as_posix()})" in README


def test_the_readmes_commands_run(empty_repo, template, client):
    """CI runs bin/memsetup and bin/test themselves, from nothing."""
    lines = re.findall(r"(?m)^(?:\$ )?bin/memsetup ([^#\n]*)", README)
    for line in lines:
        words = [str(empty_repo.root) if w == "~/code/shop" else w for w in shlex.split(line)]
        extra = {"init": ["--template", template], "doctor": ["--client", client.binary]}
        extra["update"] = extra["init"]
        memsetup(*words, *extra.get(words[0], []))
    assert len(lines) >= 3
    assert all(
        command in (CHECKOUT / ".ci/run").read_text()
        for command in ("bin/memsetup init", "bin/test")
    )
