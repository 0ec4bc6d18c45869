import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from checks.setups import ECHO, SETTINGS, hook, settings, write_files
from memsetup.commands import check
from repos import CHECKOUT, memsetup, run


def test_an_empty_folder_is_clean(tmp_path):
    assert memsetup("check", cwd=tmp_path).stdout == "No problems found.\n"


def test_an_error_fails_with_its_place_cause_and_fix(tmp_path):
    write_files(tmp_path, settings([ECHO]))
    place, cause, fix, total = memsetup("check", cwd=tmp_path, status=1).stdout.splitlines()
    assert place == ".claude/settings.json:4: error [hook-flat]"
    assert cause == "  `hooks.UserPromptSubmit[0]` has no `hooks` list."
    assert fix.startswith("  Fix: Nest it")
    assert total == "1 error, 0 warnings."


@pytest.mark.parametrize(("strict", "status"), [(False, 0), (True, 1)])
def test_a_warning_fails_only_when_strict(tmp_path, strict, status):
    assert check.run([write_files(tmp_path, hook(timeout=2000))], "text", strict) == status


@pytest.mark.parametrize(("folder", "output_format"), [("absent", "text"), (".", "xml")])
def test_misuse_exits_with_2(tmp_path, capsys, folder, output_format):
    assert check.run([tmp_path / folder], output_format, False) == 2
    assert capsys.readouterr().err.startswith("memsetup check: ")


def test_json_lists_each_folders_findings(tmp_path):
    write_files(tmp_path / "api", hook(timeout=2000))
    write_files(tmp_path / "web", settings([ECHO]))
    done = memsetup("check", "api", "web", "--format", "json", cwd=tmp_path, status=1)
    api, web = json.loads(done.stdout)
    assert list(api) == ["id", "severity", "file", "line", "cause", "fix"]
    assert (api["file"], api["line"], web["file"]) == (f"api/{SETTINGS}", 9, f"web/{SETTINGS}")


@pytest.mark.parametrize(
    "ignore", [{"check": {"ignore": ["hook-flat"]}}, {"Check.Ignore": ["hook-flat"]}]
)
def test_config_ignores_an_id_in_any_repo(tmp_path, ignore):
    write_files(tmp_path, settings([ECHO]) | {".claude/memory-config.json": ignore})
    assert check.run([tmp_path], "text", True) == 0


def test_an_annotation_escapes_what_github_would_read(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "a,b", settings(events={"50%": []}))
    check.run([Path("a,b")], "github", False)
    assert capsys.readouterr().out.startswith(
        "::warning file=a%2Cb/.claude/settings.json,line=13,title=hook-event-unknown::`50%25` is"
    )


@pytest.mark.parametrize("output_format", ["text", "json", "github"])
def test_a_repos_words_stay_text(tmp_path, capsys, output_format):
    write_files(tmp_path, settings(events={"[red]x\n::error::forged\x1b[2J\ud800": []}))
    check.run([tmp_path], output_format, False)
    assert r"[red]x\n::error::forged" in (out := capsys.readouterr().out)
    assert "\x1b" not in out


def test_a_legacy_locale_still_gets_the_report(tmp_path):
    write_files(tmp_path, settings(events={"停止": []}))
    done = memsetup("check", cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"})
    assert r"\u505c\u6b62" in done.stdout


def test_check_does_not_load_copier(tmp_path):
    done = run(sys.executable, "-X", "importtime", "-m", "memsetup", "check", tmp_path)
    assert "copier" not in done.stderr


def test_pre_commit_stops_a_broken_commit(empty_repo, tmp_path):
    # `system` takes the installed memsetup, where `python` would download one.
    provider = type(empty_repo).create(tmp_path / "provider")
    shutil.copy(CHECKOUT / ".pre-commit-hooks.yaml", provider.root)
    hooks = [{"id": "memsetup-check", "language": "system"}]
    source = {"repo": str(provider.root), "rev": provider.commit(), "hooks": hooks}
    empty_repo.write(".pre-commit-config.yaml", {"repos": [source]})
    empty_repo.commit()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": empty_repo.root, "env": {"PATH": path, "PRE_COMMIT_HOME": str(tmp_path)}}
    run(sys.executable, "-m", "pre_commit", "run", **options)
    write_files(empty_repo.root, settings([ECHO]))
    empty_repo.git("add", SETTINGS)
    assert "hook-flat" in run(sys.executable, "-m", "pre_commit", "run", status=1, **options).stdout
