"""The manual against the product. MEMSETUP_WRITE_DOCS=1 writes the generated table anew."""

import json
import os
import re
import shlex

import pytest

from memhooks.cli import build_parser
from memhooks.core.settings import load_schema
from memsetup.catalog import Catalog
from memsetup.cli import app
from repos import CHECKOUT, memsetup

README = (CHECKOUT / "README.md").read_text("utf-8")
PAGES = [*sorted(CHECKOUT.glob("docs/*.md")), CHECKOUT / "CONTRIBUTING.md"]
START = "<!-- generated: start -->\n"


def settings_table():
    rows = ["| Setting | Default | Allowed | Meaning |", "|---|---|---|---|"]
    for key, rule in load_schema()["properties"].items():
        allowed = ", ".join(rule.get("enum", [])) or rule["type"]
        if "minimum" in rule:
            allowed = f"{rule['minimum']} to {rule['maximum']}"
        meaning = ("Personal. " if rule.get("x-personal") else "") + rule["description"]
        rows.append(f"| `{key}` | `{json.dumps(rule['default'])}` | {allowed} | {meaning} |")
    return "\n" + "\n".join(rows) + "\n"


def test_the_settings_page_follows_the_schema():
    page = CHECKOUT / "docs/settings.md"
    current = page.read_text("utf-8").partition(START)[0] + START + settings_table()
    if os.environ.get("MEMSETUP_WRITE_DOCS") == "1":
        page.write_text(current, "utf-8")
    assert page.read_text("utf-8") == current


def test_every_command_and_answer_is_documented():
    catalog = Catalog(CHECKOUT)
    page = (CHECKOUT / "docs/commands.md").read_text("utf-8")
    mem_commands = re.findall(r"(?m)^    ([\w-]+)", build_parser([*catalog.features]).format_help())
    folder = CHECKOUT / "template/.claude/commands"
    slashes = [path.relative_to(folder).as_posix().split(".")[0] for path in folder.rglob("*.md*")]
    names = [f"`memsetup {c.name or c.callback.__name__}" for c in app.registered_commands]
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
