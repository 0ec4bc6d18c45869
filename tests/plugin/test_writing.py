"""`memsetup plugin`: what it writes, and what it leaves alone."""

import re
import shutil

import pytest

from real_programs import node_program
from repos import Repo, memsetup, run


@pytest.fixture
def earlier(plugin, tmp_path):
    return Repo(shutil.copytree(plugin.root, tmp_path / "earlier"))


def bare(text):
    return text.replace(b"memsetup:", b"").replace(b"PLUGIN_FOLDER/", b".claude/")


def test_it_is_the_same_runtime_and_prompts_as_a_set_up(plugin, make_repo):
    ours, ordinary = Repo(plugin.root).files(), Repo(make_repo("full") / ".claude").files()
    rewritten = {"hooks/memhooks/setup.json", "hooks/memhooks/manifest.json"}
    for path in ordinary.keys() - rewritten:
        if path.startswith(("hooks/", "commands/", "agents/", "skills/")):
            assert bare(ours[path]).startswith(bare(ordinary[path])), path
    assert b"#### memhooks/features/plugin" not in ordinary["hooks/memhooks/runtime.txt"]


def test_prompts_give_the_names_that_a_plugin_has(plugin):
    files = Repo(plugin.root)
    assert "`memsetup:memory-drafter` agent" in files.read("skills/memory-management/SKILL.md")
    assert "Suggest /memsetup:checkpoint " in files.read("skills/checkpoint-timing/SKILL.md")
    assert "`mem checkpoint list`" in files.read("commands/checkpoint.md")


def test_messages_give_the_names_that_a_plugin_has(plugin, configured_repo):
    assert "/memsetup:summarize" in plugin.mem("recall", cwd=configured_repo.root).stdout
    runtime = Repo(plugin.root).read("hooks/memhooks/runtime.txt")
    assert re.findall(r"[\s`\"]/(?:checkpoint|memory:\w+|recall|remember)\b.*", runtime) == []


def test_the_client_validates_it(plugin, tmp_path):
    offline = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1"]
    claude = ["env", "-i", f"HOME={tmp_path}", *offline, node_program("claude")]
    done = run(*claude, "plugin", "validate", plugin.root, cwd=tmp_path)
    assert done.stdout.rstrip().endswith("Validation passed")


def test_a_second_run_replaces_ours_and_keeps_the_rest(earlier, template):
    earlier.write("README.md", "Ours.\n")
    before = earlier.json(".claude-plugin/plugin.json")
    done = memsetup("plugin", earlier.root, "--template", template, "-d", "ci=github")
    assert "A plugin has no use for ci." in done.stdout
    assert earlier.read("README.md") == "Ours.\n"
    assert not (earlier / "agents").exists()
    assert "#### memhooks/features/store" not in earlier.read("hooks/memhooks/runtime.txt")
    after = earlier.json(".claude-plugin/plugin.json")
    assert after["name"] == "memsetup"
    assert after["version"] != before["version"]


def test_an_edit_in_an_earlier_plugin_is_not_lost(earlier, template):
    earlier.write("commands/recall.md", "Our own words.\n")
    before = earlier.files()
    done = memsetup("plugin", earlier.root, "--template", template, status=1)
    assert "commands/recall.md" in done.stderr
    assert earlier.files() == before


@pytest.mark.parametrize("path", ["notes.txt", ".claude-plugin/plugin.json"])
def test_a_folder_that_is_not_ours_is_refused(empty_repo, path):
    empty_repo.write(path, {"name": "memsetup"})
    before = empty_repo.files()
    done = memsetup("plugin", empty_repo.root, status=1)
    assert f"{empty_repo.root} is not empty" in done.stderr
    assert empty_repo.files() == before


def test_an_unknown_profile_writes_nothing(tmp_path, template):
    done = memsetup("plugin", tmp_path / "out", "-p", "ful", "--template", template, status=1)
    assert "unknown profile" in done.stderr
    assert not (tmp_path / "out").exists()
