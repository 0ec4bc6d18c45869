"""What users have stored opens in every later release. Never edit a sample: add a new one."""

import shutil

import pytest
import yaml

from memsetup.catalog import Catalog
from memsetup.install.entries import without_ours
from repos import CHECKOUT, HOOK_COMMAND, PERSONAL, Repo

SAMPLE = Repo(CHECKOUT / "tests/samples/format-1")


@pytest.fixture
def repo(make_repo):
    repo = make_repo("full")
    shutil.copytree(SAMPLE / "_memory", repo / "_memory", dirs_exist_ok=True)
    repo.configure(SAMPLE.read("memory-config.json"))
    repo.git("switch", "-qc", "cart")
    return repo


def test_records_captures_and_statistics_open_whole(repo):
    listed = {record["id"]: record for record in repo.mem_json("list", "--status", "all")}
    stored = [SAMPLE.json(path) for path in SAMPLE.files("_memory") if path.endswith(".json")]
    assert len(stored) == len(listed) == 7
    assert all(record.items() <= listed[record["id"]].items() for record in stored)
    assert repo.mem_json("stats")["captures"]["by_trigger"] == {"manual": 6, "buffer": 1}
    assert repo.mem_json("config")["retrieval.max_inject"]["value"] == 3


def test_the_three_tiers_open(repo):
    parts = repo.mem_json("checkpoint", "resume")
    assert "Its task was saved" in parts["Working State"]
    assert parts["Open blockers"] == "- Waiting for tax rates"
    assert repo.mem_json("graph", "rebuild") == {"entities": 4, "relations": 3}
    assert repo.read(f"{PERSONAL}/graph.jsonl") == SAMPLE.read("_memory/local/graph.jsonl")


def test_summaries_and_master_open(repo):
    assert list(repo.mem_json("synthesis", "status")["new"]) == ["two"]
    themes = [{"title": "Money", "points": ["Whole cents."]}]
    repo.mem("synthesis", "save", repo.draft({"themes": themes, "covers": ["two"]}))
    assert repo.mem("recall").stdout.count("\n- ") == 1


def test_the_answers_are_still_taken(make_repo):
    recorded = yaml.safe_load(SAMPLE.read("answers.yml"))
    given = {key: recorded[key] for key in Catalog(CHECKOUT).questions if key in recorded}
    assert len(given) == 10
    assert "Count in cents." in make_repo(**given).prompt().context


def test_the_hook_command_is_frozen_and_old_entries_are_known_as_ours():
    settings = SAMPLE.json("settings.local.json")
    assert settings["hooks"]["Stop"][0]["hooks"][0]["command"] == HOOK_COMMAND
    assert without_ours(settings, Catalog(CHECKOUT)) == {}


def test_personal_data_in_the_git_folder_opens_whole(make_repo):
    sample, repo = Repo(CHECKOUT / "tests/samples/format-2/memsetup"), make_repo("full")
    shutil.copytree(sample.root, repo / PERSONAL, dirs_exist_ok=True)
    repo.git("switch", "-qc", "cart")
    listed = {record["id"]: record for record in repo.mem_json("list", "--status", "all")}
    stored = [sample.json(path) for path in sample.files() if path.endswith(".json")]
    assert len(stored) == len(listed) == 2
    assert all(record.items() <= listed[record["id"]].items() for record in stored)
    assert repo.mem_json("stats")["captures"]["by_trigger"] == {"manual": 1, "buffer": 1}
    assert repo.mem_json("checkpoint", "resume")["Open blockers"] == "- Waiting for tax rates"
    (repo / "_memory/local/MEMORY.md").unlink()
    assert "Task: Rewrite the cart" in repo.hook("SessionStart").context
