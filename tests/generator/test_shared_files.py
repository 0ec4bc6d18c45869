"""A JSON file that holds the user's entries and ours changes only where ours are."""

import json
import random

import pytest

from memhooks.text import json_edit
from memsetup.catalog import Catalog
from memsetup.install.entries import joined, without_ours
from memsetup.install.shared_text import rewritten
from repos import CHECKOUT, HOOK_COMMAND, PERSONAL, memsetup

CATALOG = Catalog(CHECKOUT)
SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
GROUP = {"hooks": [{"type": "command", "command": HOOK_COMMAND}]}
THEIR_GROUP = {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo é"}]}
SMALL = {"hooks": {"Stop": [GROUP]}}
LARGE = {
    "hooks": {"Stop": [GROUP], "PreToolUse": [{"matcher": "Edit", **GROUP}]},
    "permissions": {"allow": CATALOG.allow_rules},
}


def some_settings(chance):
    def some(items):
        return chance.sample(list(items), chance.randint(0, len(items)))

    groups = [THEIR_GROUP, {"hooks": []}]
    rules = {"allow": some(["Bash(ls:*)", *CATALOG.allow_rules]), "deny": []}
    hooks = {event: some(groups) for event in ("Stop", "PreToolUse", "Later")}
    parts = {"hooks": dict(some(hooks.items())), "permissions": dict(some(rules.items()))}
    return dict(some({**parts, "env": {}, "big": 1e22, "note": '"]}, 😀'}.items()))


def some_layout(value, chance):
    text = json.dumps(
        value,
        indent=chance.choice([None, 0, 2, 4, "\t"]),
        separators=chance.choice([(",", ":"), (", ", ": "), (" ,", " : ")]),
        ensure_ascii=chance.random() < 0.5,
    )
    text = text.replace("[]", chance.choice(["[]", "[ ]", "[\n  ]"]))
    text = text.replace("{}", chance.choice(["{}", "{\n}"])).replace("1e+22", "1E22")
    text = chance.choice(["", "\ufeff", "\n"]) + text + chance.choice(["", "\n", "\n\n"])
    return text.replace("\n", chance.choice(["\n", "\r\n"]))


def test_any_layout_comes_back_byte_for_byte():
    chance = random.Random(1)
    for _ in range(1500):
        theirs = some_settings(chance)
        text = original = some_layout(theirs, chance)
        had = {}
        for ours in chance.choices([SMALL, LARGE], k=chance.randint(1, 3)):
            text, had = rewritten(SHARED, text, joined(theirs, [ours]), had, CATALOG)
            assert json_edit.value_of(text) == joined(theirs, [ours]), original
        assert rewritten(SHARED, text, json_edit.value_of(text), had, CATALOG)[0] == text
        bare = without_ours(json_edit.value_of(text), CATALOG)
        assert rewritten(SHARED, text, bare, had, CATALOG)[0] == original


def test_init_update_and_a_teammates_remove_give_the_file_back(empty_repo, template, tmp_path):
    shared = '{\n\t"permissions": { "allow": ["Bash(mem:*)"], "deny": [] },\n\t"hooks": {}\n}'
    local = '{"permissions":{"allow":[ ]}}\r\n'
    empty_repo.write(SHARED, shared)
    empty_repo.write(LOCAL, local)
    memsetup("init", empty_repo.root, "--template", template, "-p", "full")
    memsetup("update", empty_repo.root, "-p", "minimal")
    assert empty_repo.json(SHARED)["permissions"]["allow"] == ["Bash(mem:*)"]
    empty_repo.commit()
    clone = empty_repo.clone(tmp_path / "clone")
    for repo in (clone, empty_repo):
        memsetup("remove", repo.root)
        assert repo.read(SHARED) == shared
    assert empty_repo.read(LOCAL) == local


def test_the_notes_of_version_0_2_are_read(make_repo, sample):
    repo = make_repo("checkpoint")
    repo.write(".copier-answers.yml", repo.read(".copier-answers.yml") + sample("you-had.yml"))
    repo.write(f"{PERSONAL}/shared-files.json", sample("shared-files.json"))
    memsetup("remove", repo.root)
    assert repo.json(SHARED) == {"permissions": {"allow": ["Bash(mem:*)"]}}
    assert repo.read(LOCAL) == "{ }\n"


def test_tracked_personal_settings_stay_as_they_are(empty_repo, template):
    empty_repo.write(LOCAL, {"permissions": {"allow": ["Bash(ls:*)"]}})
    empty_repo.commit()
    init = ["init", empty_repo.root, "--template", template]
    assert "git rm --cached" in memsetup(*init, "-d", "share_hooks=no", status=1).stderr
    assert f"Git tracks {LOCAL}" in memsetup(*init).stdout
    assert LOCAL not in empty_repo.status()
    assert "Never commit" in empty_repo.prompt().context
    memsetup("check", empty_repo.root)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("settings.json", f"Git ignores {SHARED}"), (".claude/", "Git ignores them")],
)
def test_a_clone_that_lacks_a_part_is_incomplete_until_init(make_repo, tmp_path, pattern, cause):
    repo = make_repo()
    repo.write(".gitignore", pattern)
    repo.git("rm", "-rq", "--cached", ".claude")
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    said = memsetup("status", "--check", clone.root, status=1).stdout
    assert ("incomplete" in said, cause in said) == (True, True)
    assert "Git ignores" in memsetup("init", clone.root).stdout
    memsetup("status", "--check", clone.root)
    assert "Never commit" in clone.prompt().context
