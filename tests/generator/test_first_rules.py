"""The first CORE rules go in CLAUDE.md only where that hides no other instructions."""

import pytest

from memsetup.catalog import Catalog
from memsetup.checks import check_repo
from memsetup.install.first_rules import RULES_FILE, hidden_by_claude_md, stop_hiding
from memsetup.install.installation import find_installation
from memsetup.install.plan import Plan
from repos import CHECKOUT, Repo, copier, memsetup

RULE = "Never commit secrets or credentials."
NESTED = "packages/api/AGENTS.md"


def hiding(repo):
    return [found.cause for found in check_repo(repo.root) if found.id == "agents-md-hidden"]


def removed_by_update(repo):
    plan = Plan(repo.root)
    stop_hiding(plan, Catalog(CHECKOUT), find_installation(repo.root))
    return plan.removed


def test_instructions_are_found_above_beside_and_below(empty_repo):
    hidden = ["../AGENTS.md", ".claude/AGENTS.md", ".github/AGENTS.md", "CONTEXT.md", NESTED]
    for path in [*hidden, "node_modules/a/AGENTS.md", "build/AGENTS.md", "docs/CONTEXT.md"]:
        empty_repo.write(path, "Be brief.\n")
    empty_repo.write(".gitignore", "build/\n")
    assert hidden_by_claude_md(empty_repo.root) == hidden


@pytest.mark.parametrize("path", [NESTED, "../AGENTS.md"])
def test_plain_copier_makes_no_claude_md_that_would_hide_them(empty_repo, template, path):
    empty_repo.write(path, "Be brief.\n")
    copier("copy", "--defaults", template, empty_repo.root)
    assert not (empty_repo / "CLAUDE.md").exists()
    assert RULE in empty_repo.prompt().context


def test_a_trial_makes_no_personal_file_that_would_hide_them(empty_repo, template):
    empty_repo.write(NESTED, "Be brief.\n")
    empty_repo.commit()
    memsetup("init", empty_repo.root, "--template", template, "--local")
    assert not list(empty_repo.root.glob("CLAUDE*")) and empty_repo.status() == ""
    assert RULE in empty_repo.prompt().context


def test_a_removal_moves_the_claude_md_that_we_made(make_repo):
    repo = make_repo()
    made = repo.read("CLAUDE.md")
    repo.write("CLAUDE.md", made.replace("\n", "\r\n"))
    repo.write(NESTED, "Be brief.\n")
    assert f"which hid {NESTED}" in memsetup("remove", repo.root).stdout
    assert not (repo / "CLAUDE.md").exists() and repo.read(RULES_FILE) == made


@pytest.mark.parametrize(
    ("path", "addition"), [("CLAUDE.md", "- Mine\n"), ("GEMINI.md", "@CLAUDE.md\n")]
)
def test_one_that_is_edited_or_in_use_stays_and_check_names_what_it_hides(
    make_repo, path, addition
):
    repo = make_repo()
    repo.write(path, repo.files().get(path, b"") + addition.encode())
    repo.write(NESTED, "Be brief.\n")
    assert removed_by_update(repo) == []
    assert hiding(repo) == [f"While this file exists, Claude Code does not load {NESTED}."]
    repo.write("packages/api/CLAUDE.md", "@AGENTS.md\n")
    assert hiding(repo) == []


def test_one_stays_whose_import_is_the_only_way_in(make_repo):
    repo = make_repo()
    repo.replace("CLAUDE.md", "# shop\n", "# shop\n\n@AGENTS.md\n")
    repo.write("AGENTS.md", "Be brief.\n")
    assert removed_by_update(repo) == ["CLAUDE.md"]
    repo.write(".claude/CLAUDE.md", "Mine\n")
    assert removed_by_update(repo) == []


def test_check_names_the_monorepos_instructions_that_a_package_hides(empty_repo):
    empty_repo.write("AGENTS.md", "Be brief.\n")
    package = Repo(empty_repo.write("packages/api/CLAUDE.md", "Mine\n").parent)
    assert hiding(package) == ["While this file exists, Claude Code does not load ../../AGENTS.md."]
