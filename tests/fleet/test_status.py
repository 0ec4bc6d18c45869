"""`memsetup status`."""

import json

from repos import memsetup

ANSWERS = ".copier-answers.yml"


def rows(*arguments, **options):
    return json.loads(memsetup("status", "--json", *arguments, **options).stdout)


def record(repo, key, value):
    lines = [line for line in repo.read(ANSWERS).splitlines() if not line.startswith(f"{key}:")]
    repo.write(ANSWERS, "\n".join([*lines, f"{key}: '{value}'\n"]))


def test_each_folder_gets_a_row(make_repo, tmp_path):
    make_repo(folder="shop")
    edited = make_repo(folder="blog")
    edited.write(".claude/commands/tag-core.md", "Our own words.\n")
    (tmp_path / "notes").mkdir()
    done = memsetup("status", "shop", "blog", "notes", "./shop/", "--check", cwd=tmp_path)
    heading, shop, blog, notes = (line.split() for line in done.stdout.splitlines())
    assert heading == ["Folder", "Profile", "Version", "State", "Edits", "Findings"]
    assert shop[:2] + shop[3:] == ["shop", "minimal", "current", "none", "none"]
    assert blog[3:5] == ["current", "1"]
    assert blog[-1].startswith("warning")
    assert " ".join(notes) == "notes - - not set up - -"
    [row] = rows(edited.root)
    assert row["edited_files"] == [".claude/commands/tag-core.md"]
    assert "runtime-edited" in [finding["id"] for finding in row["findings"]]


def test_only_check_fails_when_a_repo_is_behind(make_repo, fork):
    repo = make_repo()
    record(repo, "_src_path", f"git+{fork.root.as_uri()}")
    fork.commit()
    fork.git("tag", "v2.0")
    [row] = rows(repo.root)
    assert (row["state"], row["newest"]) == ("behind", "v2.0")
    assert "behind (newest is v2.0)" in memsetup("status", repo.root, "--check", status=1).stdout


def test_a_version_past_the_sources_newest_is_not_behind(make_repo, fork):
    repo = make_repo()
    fork.git("switch", "-q", "-c", "next")
    record(repo, "_commit", fork.commit())
    fork.git("switch", "-q", "-")
    assert rows(repo.root, "--template", fork.root, "--check")[0]["state"] == "ahead"


def test_what_cannot_be_told_is_said_and_spoils_no_other_row(make_repo, tmp_path):
    good, moved, lost, damaged = (make_repo(folder=name) for name in "abcd")
    record(moved, "_src_path", f"git+{(tmp_path / 'gone').as_uri()}")
    record(lost, "_commit", "0123abc")
    damaged.write(ANSWERS, "memsetup: [")
    found = rows(good.root, moved.root, lost.root, damaged.root, "typo", "--check", status=2)
    assert [row["state"] for row in found] == ["current", *["unknown"] * 4]
    causes = ["out of reach", "lacks this project's version", "invalid YAML", "no such folder"]
    for row, cause in zip(found[1:], causes, strict=True):
        assert cause in row["notes"][0]
    assert found[1]["profile"] == "minimal"


def test_a_shared_source_is_cloned_once(make_repo, fork, tmp_path):
    repos = [make_repo(folder=name) for name in "abc"]
    for repo in repos:
        record(repo, "_src_path", f"git+{fork.root.as_uri()}")
        record(repo, "_commit", fork.commit())
    trace = tmp_path / "trace"
    found = rows(*(repo.root for repo in repos), env={"GIT_TRACE": str(trace)})
    assert [row["state"] for row in found] == ["behind", "behind", "current"]
    clones = [line for line in trace.read_text().splitlines() if " git clone " in line]
    assert sum(fork.root.as_uri() in line for line in clones) == 1


def test_a_mistake_in_the_teams_file_is_named(make_repo, tmp_path):
    (tmp_path / "team.yml").write_text("team_rule: [Use tabs]\n")
    [row] = rows(make_repo().root, "--data-file", tmp_path / "team.yml", "--check", status=2)
    assert "team_rules" in row["notes"][0]
