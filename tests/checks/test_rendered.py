import json
import sys
from pathlib import Path

import pytest

from checks.catalogue import BROKEN, MILLISECONDS
from checks.faults import FAULTS, RUNTIME, change_settings, ids, write_record
from checks.setups import SETTINGS
from memsetup.catalog import Catalog
from memsetup.checks import CHECKS, check_repo
from repos import CHECKOUT, memsetup, run

PROFILES = list(Catalog(CHECKOUT).profiles)


@pytest.mark.parametrize("profile", PROFILES)
def test_a_fresh_render_passes_strictly(make_repo, profile):
    memsetup("check", "--strict", make_repo(profile).root)


@pytest.mark.parametrize("profile", PROFILES)
def test_agnix_finds_no_error_in_a_fresh_render(make_repo, profile):
    agnix = Path(sys.executable).with_name("agnix")
    done = run(agnix, "--format", "json", ".", cwd=make_repo(profile).root, status=None)
    found = json.loads(done.stdout)["diagnostics"]
    assert [item for item in found if item["level"] == "error"] == []


@pytest.mark.parametrize("share_hooks", [True, False])
def test_a_clone_without_personal_files_is_clean(make_repo, tmp_path, share_hooks):
    repo = make_repo("full") if share_hooks else make_repo("full", share_hooks=False)
    clone = repo.clone(tmp_path / "clone")
    before = clone.files()
    assert check_repo(clone.root) == []
    assert clone.files() == before


def test_a_file_outside_a_sparse_checkout_is_not_missing(make_repo):
    repo = make_repo("full")
    repo.write("web/app/package.json", {})
    write_record(repo, related_files=["web/app/package.json", "web/app/"])
    repo.commit()
    repo.git("sparse-checkout", "set", "--cone", ".claude", "_memory")
    assert not (repo / "web").exists() and check_repo(repo.root) == []


def test_a_render_with_servers_is_clean(make_repo):
    repo = make_repo("full", memory_mcp=True, graphiti_url="http://localhost:8000/mcp/")
    assert check_repo(repo.root) == []


@pytest.mark.parametrize("id", FAULTS)
def test_the_fault_is_reported(make_repo, id):
    repo = make_repo("full")
    FAULTS[id](repo)
    assert id in ids(check_repo(repo.root))


def test_every_check_has_a_test_that_makes_it_fire():
    elsewhere = ["ci-job-broken", "memory-stale", "memory-affected", "since-unavailable"]
    elsewhere += ["agent-unwired", "agent-left-over", "check-failed", "memory-outdated"]
    tested = {*FAULTS, *elsewhere, *(setup.finding for setup in [*BROKEN, MILLISECONDS])}
    assert sorted(check.id for check in CHECKS) == sorted(tested)


@pytest.mark.parametrize(
    "id",
    [
        "feature-unwired",
        "feature-wired-twice",
        "runtime-missing",
        "permission-missing",
        "ignore-lines-missing",
    ],
)
def test_init_mends_what_the_advice_says_it_does(make_repo, id):
    repo = make_repo("full")
    FAULTS[id](repo)
    memsetup("init", repo.root, "--yes")
    assert check_repo(repo.root) == []


def test_a_teammates_own_personal_settings_need_no_hooks(make_repo):
    repo = make_repo()
    repo.write(".claude/settings.local.json", {"permissions": {"allow": ["Read"]}})
    assert check_repo(repo.root) == []


def test_turning_it_off_for_yourself_is_no_fault(make_repo):
    repo = make_repo()
    repo.mem("off")
    assert check_repo(repo.root) == []


def test_a_branch_from_before_the_set_up_is_clean(make_repo, empty_repo):
    personal = make_repo(folder="other").read(".claude/settings.local.json")
    empty_repo.write(".claude/settings.local.json", personal)
    assert check_repo(empty_repo.root) == []


def test_a_narrowed_matcher_unwires_its_feature(make_repo):
    repo = make_repo()
    change_settings(repo, lambda all: all["hooks"]["SessionStart"][0].update(matcher="startup"))
    [finding] = check_repo(repo.root)
    assert finding.cause == "`guardian` has no hook on SessionStart."


def test_broken_settings_are_reported_once(make_repo):
    repo = make_repo()
    repo.replace(SETTINGS, "{", "{,")
    assert ids(check_repo(repo.root)) == ["json-syntax"]


def test_a_checkout_with_crlf_is_no_edit(make_repo):
    repo = make_repo("full")
    for name, content in repo.files().items():
        if name != ".claude/hooks/mem":
            repo.write(name, content.replace(b"\n", b"\r\n"))
    assert check_repo(repo.root) == []


def test_a_conflict_in_the_runtime_is_an_error(make_repo):
    repo = make_repo()
    repo.write(f"{RUNTIME}/runtime.txt", "\n<<<<<<< before\n=======\n>>>>>>> after\n")
    errors = [finding for finding in check_repo(repo.root) if finding.severity == "error"]
    assert [(finding.id, finding.line) for finding in errors] == [("conflict-marker", 2)]


def test_nothing_from_the_repo_is_run(make_repo, tmp_path):
    repo, witness = make_repo("full"), tmp_path / "ran"
    repo.write("monitor", f"#!/bin/sh\ntouch '{witness}'\n").chmod(0o755)
    repo.git("config", "core.fsmonitor", repo / "monitor")
    repo.write(".claude/hooks/mem", repo.read("monitor"))
    repo.write(f"{RUNTIME}/runtime.txt", f"open({str(witness)!r}, 'w')\n")
    repo.write("CLAUDE.md", "@gone.md\n")
    memsetup("check", cwd=repo.root)
    assert not witness.exists()
