"""`mem resolve`, after real conflicts in git, and the merge's properties."""

import copy
import json
import random

import pytest

import drafts
from memhooks.records.merging import Merge
from memhooks.records.record_file import read_despite_conflict
from memhooks.records.validation import file_faults
from repos import run


class Team:
    """Two branches that share one record."""

    def __init__(self, repo):
        self.repo = repo
        self.id = self.service.create(drafts.record())["id"]
        self.file = f"_memory/decisions/{self.id}.json"
        repo.commit()

    @property
    def service(self):
        return drafts.service(self.repo)

    def change(self, fields):
        if callable(fields):
            return fields()
        return self.service.update(self.id, fields)

    def clash(self, on_main, on_topic, how="merge"):
        git = self.repo.git
        git("switch", "-qc", "topic")
        self.change(on_topic)
        git("stash", "-q") if how == "stash" else self.repo.commit()
        git("switch", "-q", "main")
        self.change(on_main)
        self.repo.commit()
        commands = {"merge": ["merge", "topic"], "rebase": ["rebase", "main", "topic"]}
        git(*commands.get(how, ["stash", "pop"]), status=1)

    def unmerged(self):
        return self.repo.git("ls-files", "--unmerged")


@pytest.fixture
def team(make_repo):
    return Team(make_repo("full"))


@pytest.mark.parametrize("how", ["merge", "rebase", "stash"])
def test_a_tag_and_a_consequence_are_both_kept(team, how):
    team.clash({"tags": ["shop", "db"]}, {"content": {"consequences": ["Backups."]}}, how)
    assert team.repo.agent("resolve").stdout.count(f"Merged {team.file}") == 1
    merged = team.repo.json(team.file)
    assert (merged["tags"], merged["content"]["consequences"]) == (["shop", "db"], ["Backups."])
    assert {change["field"] for change in merged["changes"]} == {"tags", "content.consequences"}
    assert (merged["times_updated"], team.unmerged()) == (2, "")


def test_until_then_it_is_recalled_and_marked_and_cannot_be_changed(team):
    team.clash({"tags": ["db"]}, {"tags": ["sql"]})
    context = team.repo.prompt("Why does billing use Postgres?").context
    assert team.id in context and "merge conflict" in context
    assert team.service.review().ids()["conflict"] == [team.id]
    before = team.repo.read(team.file)
    for command in (["retire", team.id], ["update", team.id, team.repo.draft({"title": "A"})]):
        assert "mem resolve" in team.repo.mem(*command, status=1).stderr
    assert team.repo.read(team.file) == before


def test_the_printed_commands_settle_true_clashes_and_history_keeps_the_losers(team):
    ours, theirs = ({"title": x, "content": {"context": f"{x} context"}} for x in ("One", "Two"))
    team.clash(ours, theirs)
    before = team.repo.read(team.file)
    first = team.repo.mem("resolve", status=1).stdout
    assert 'theirs: "Two"' in first and f"mem resolve {team.id} --theirs title" in first
    second = team.repo.mem("resolve", team.file, "--theirs", "title", status=1).stdout
    assert team.repo.read(team.file) == before and team.unmerged()
    [command] = [line.split() for line in second.splitlines() if "--ours" in line]
    team.repo.mem(*command[1:])
    merged = team.repo.json(team.file)
    assert (merged["title"], merged["content"]["context"]) == ("Two", "One context")
    assert [change["old_value"] for change in merged["changes"][-2:]] == ["One", "Two context"]


def test_rival_successors_are_merged_and_then_paired(team):
    def successor(name):
        fields = drafts.record(title=f"Use {name} for billing", supersedes=team.id)
        return lambda: team.service.create(fields)

    team.clash(successor("SQLite"), successor("MySQL"))
    [result] = team.service.resolve()
    assert result["resolved"] and "mem review" in result["note"]
    assert sorted(name[:9] for name in team.service.review().ids()["rivals"]) == [
        "use-mysql",
        "use-sqlit",
    ]


@pytest.mark.parametrize(("side", "stays"), [("ours", False), ("theirs", True)])
def test_a_deletion_against_a_change_is_a_clash(team, side, stays):
    team.clash((team.repo / team.file).unlink, {"tags": ["db"]})
    [result] = team.service.resolve()
    assert result["clashes"] == [{"field": "file", "ours": "deleted", "theirs": "changed"}]
    team.service.resolve(team.id, {"": side})
    assert ((team.repo / team.file).exists(), team.unmerged()) == (stays, "")


def test_committed_markers_are_merged_too(team):
    team.clash({"tags": ["shop", "db"]}, {"tags": ["shop", "sql"]})
    team.repo.write(team.file, team.repo.read(team.file).replace("\n", "\r\n"))
    team.repo.commit()
    assert team.service.resolve()[0]["resolved"]
    assert team.repo.json(team.file)["tags"] == ["shop", "db", "sql"]
    assert "\n" not in team.repo.read(team.file).replace("\r\n", "")


@pytest.mark.parametrize("attribute", ["-merge", "binary", "merge=binary"])
def test_both_sides_are_kept_where_git_writes_no_markers(team, attribute):
    team.repo.write(".gitattributes", f"*.json {attribute}\n")
    team.repo.commit()
    team.clash({"tags": ["shop", "db"]}, {"tags": ["shop", "sql"]})
    team.repo.replace(team.file, "It has JSONB.", "Typed by hand.")
    assert len(team.service.review().ids()["conflict"]) == 1
    assert team.service.resolve()[0]["resolved"]
    merged = team.repo.json(team.file)
    assert merged["tags"] == ["shop", "db", "sql"]
    assert merged["content"]["rationale"] == ["Typed by hand."]


def test_an_edit_outside_the_markers_stays(team):
    team.clash({"tags": ["shop", "db"]}, {"tags": ["shop", "sql"]})
    team.repo.replace(team.file, "It has JSONB.", "Typed by hand.")
    assert team.service.resolve()[0]["resolved"]
    merged = team.repo.json(team.file)
    assert merged["tags"] == ["shop", "db", "sql"]
    assert merged["content"]["rationale"] == ["Typed by hand."]


@pytest.mark.parametrize("how", ["merge", "rebase", "stash"])
def test_committed_markers_bring_back_nothing_that_was_removed(team, how):
    team.change({"tags": ["shop", "old"]})
    team.repo.commit()
    team.clash({"tags": ["shop", "db"]}, {"tags": ["shop", "old", "sql"]}, how)
    team.repo.commit()
    assert team.service.resolve()[0]["resolved"]
    assert set(team.repo.json(team.file)["tags"]) == {"shop", "db", "sql"}


def test_a_merge_does_not_bring_back_a_forgotten_history(team):
    team.change({"content": {"context": "Nothing to see."}})
    team.repo.commit()
    team.clash(lambda: team.service.update(team.id, {}, forget=True), {"tags": ["db"]})
    assert team.service.resolve()[0]["resolved"]
    assert "Billing needs a database" not in team.repo.read(team.file)


def test_text_that_only_a_stash_had_is_not_logged_when_it_loses(team):
    team.clash({"title": "One"}, {"title": "Never committed"}, "stash")
    assert team.service.resolve(team.id, {"": "ours"})[0]["resolved"]
    assert "Never committed" not in team.repo.read(team.file)


def test_lists_that_outgrow_their_limit_together_are_a_clash(team):
    team.clash(*({"tags": [f"{side}{n}" for n in range(8)]} for side in "ab"))
    assert [clash["field"] for clash in team.service.resolve()[0]["clashes"]] == ["tags"]


BASE = {
    "schema_version": "1.0",
    "id": "x",
    "created_at": "2026-01-01T00:00:00Z",
    "updated_at": "2026-01-01T00:00:00Z",
    **drafts.record("runbook", content={"steps": ["a", "b", "a", "c"]}, tags=["s", "t"]),
    "changes": [],
    "times_updated": 0,
}
EDITS = [
    lambda data, new, chance: data.update(title=new),
    lambda data, new, chance: data["tags"].append(new),
    lambda data, new, chance: data["tags"].__setitem__(0, new),
    lambda data, new, chance: data["content"].update(root_cause=new),
    lambda data, new, chance: data["content"].setdefault("symptoms", []).append(new),
    lambda data, new, chance: data["content"]["steps"].insert(chance.randrange(4), new),
    lambda data, new, chance: data["content"]["steps"].__setitem__(chance.randrange(4), new),
    lambda data, new, chance: chance.shuffle(data["content"]["steps"]),
    lambda data, new, chance: data.update(record_status=chance.choice(["retired", "archived"])),
]


def edited(side, chance):
    data = copy.deepcopy(BASE)
    for number in range(chance.randint(1, 4)):
        chance.choice(EDITS)(data, f"{side}-{number}", chance)
        data["updated_at"] = f"2026-02-0{number + 1}T00:00:{chance.randrange(10, 60)}Z"
        data["changes"].append({"date": data["updated_at"], "summary": f"{side} {number}"})
        data["times_updated"] += 1
    return data


def new_words(data):
    return {word for word in json.dumps(data).split('"') if word.startswith(("ours-", "theirs-"))}


def test_properties_of_the_merge():
    chance, clashing = random.Random(7), 0
    for _ in range(1500):
        ours, theirs = edited("ours", chance), edited("theirs", chance)
        assert Merge(BASE, ours, BASE, str).data == Merge(BASE, BASE, ours, str).data == ours
        assert Merge(BASE, ours, ours, str).data["content"] == ours["content"]
        merge, mirrored = Merge(BASE, ours, theirs, str), Merge(BASE, theirs, ours, str)
        assert file_faults("runbooks/x.json", merge.data) == []
        assert merge.clashes.keys() == mirrored.clashes.keys()
        # Whatever either side wrote is in the result, or in a clash. What it removed is gone.
        assert new_words([merge.data, merge.clashes]) == new_words([ours, theirs])
        assert ("s" in merge.data["tags"]) == ("s" in ours["tags"] and "s" in theirs["tags"])
        history = merge.data["changes"]
        assert (
            len(history) == merge.data["times_updated"] == len(ours["changes"] + theirs["changes"])
        )
        assert history == sorted(history, key=lambda change: change["date"])
        assert merge.data["updated_at"] == history[-1]["date"]
        clashing += bool(merge.clashes)
    assert 100 < clashing < 1000


@pytest.mark.parametrize("style", ["--no-diff3", "--diff3"])
def test_whatever_markers_git_leaves_the_record_loads(tmp_path, style):
    chance = random.Random(8)
    paths = [tmp_path / f"{name}.json" for name in ("x", "base", "theirs")]
    for _ in range(100):
        for path, data in zip(
            paths, (edited("ours", chance), BASE, edited("theirs", chance)), strict=True
        ):
            path.write_text(json.dumps(data, indent=2))
        run("git", "merge-file", style, *paths, status=None)
        data = read_despite_conflict(str(paths[0]))
        assert data["in_conflict"] and file_faults("runbooks/x.json", data) == []
