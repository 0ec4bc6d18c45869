"""Personal data lives in the git folder, and moves there from where version 0.1.0 kept it."""

import itertools
import os
import shutil
import sys

import pytest

import drafts
from memhooks.core import files
from memhooks.core.migration import move_personal_data
from memhooks.core.project import SETUP, Project
from repos import CHECKOUT, PERSONAL, Repo, run

OLD = "_memory/local"
SAMPLE = Repo(CHECKOUT / "tests/samples/format-1" / OLD)
STAYING = {".gitignore", "MEMORY.md"}


def save_personal_things(repo):
    drafts.create(repo, title="My own idea", flags=["--private"])
    repo.mem("checkpoint", "save", repo.draft(drafts.checkpoint()))
    drafts.Conversation(repo).turn("From now on, always use pnpm instead of npm.")
    repo.hook("SessionEnd")


def holds_personal_things(repo):
    titles = [record["title"] for record in repo.mem_json("list")]
    return "My own idea" in titles and len(repo.mem_json("checkpoint", "list")) == 1


def moved(repo):
    return {name[len(PERSONAL) + 1 :]: text for name, text in repo.files(PERSONAL).items()}


@pytest.fixture
def old(empty_repo):
    shutil.copytree(SAMPLE.root, empty_repo / OLD)
    return empty_repo


def migrate(repo):
    move_personal_data(Project(str(repo.root)))
    (repo / PERSONAL / ".migration.lock").unlink(missing_ok=True)


def test_only_drafts_and_working_state_are_in_the_tree_and_a_clean_loses_nothing(make_repo):
    repo = make_repo("full")
    save_personal_things(repo)
    in_tree = {name.split("/")[2] for name in repo.files(OLD)}
    assert in_tree - {"drafts"} == STAYING
    repo.git("clean", "-fdxq")
    assert holds_personal_things(repo)
    assert repo.mem_json("where")["personal"] == str(repo / PERSONAL)


def test_it_outlives_a_worktree_of_a_bare_repository(make_repo, tmp_path):
    make_repo("full").git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    bare, first, second = (Repo(tmp_path / name) for name in ("bare.git", "first", "second"))
    bare.git("worktree", "add", "-q", first.root)
    save_personal_things(first)
    bare.git("worktree", "remove", first.root)
    bare.git("worktree", "add", "-q", second.root)
    assert holds_personal_things(second)


def test_the_packages_of_a_monorepo_keep_separate_data(make_repo, tmp_path):
    packages = [make_repo("full", folder=f"mono/{name}") for name in ("a/b", "a%2Fb")]
    for package in packages:
        shutil.rmtree(package / ".git")
    Repo(tmp_path / "mono").git("init", "-q")
    save_personal_things(packages[0])
    assert list(map(holds_personal_things, packages)) == [True, False]


@pytest.fixture
def mono(make_repo, tmp_path):
    """A repository whose package `packages/api` has personal data."""
    package = make_repo("full", folder="mono/packages/api")
    shutil.rmtree(package / ".git")
    mono = Repo(tmp_path / "mono")
    mono.git("init", "-q")
    mono.commit()
    save_personal_things(package)
    return mono


@pytest.mark.parametrize("has_owner", [True, False], ids=["now", "from 0.2.0"])
def test_it_follows_a_package_that_moves_and_moves_back(mono, has_owner):
    if not has_owner:
        (mono / PERSONAL / "packages/packages%2Fapi/.project").unlink()
    mono.git("switch", "-qc", "rename")
    mono.git("mv", "packages/api", "packages/backend")
    assert holds_personal_things(Repo(mono / "packages/backend"))
    mono.commit()
    mono.git("switch", "-q", "main")
    assert holds_personal_things(Repo(mono / "packages/api"))


def test_a_copy_a_hidden_namesake_and_a_successor_inherit_nothing(mono):
    copy = Repo(shutil.copytree(mono / "packages/api", mono / "copy"))
    assert not holds_personal_things(copy)
    namesake = Repo(shutil.copytree(mono / "packages/api", mono / "namesake"))
    mono.commit()
    mono.git("sparse-checkout", "set", "namesake")
    assert not holds_personal_things(namesake)
    mono.git("sparse-checkout", "disable")
    mono.git("mv", "packages/api", "packages/web")
    successor = Repo(mono / "packages/web")
    successor.replace(SETUP, '"project_name": "shop"', '"project_name": "web"')
    assert not holds_personal_things(successor)


def test_it_follows_a_project_into_a_repository_of_its_own(mono):
    package = Repo(mono / "packages/api")
    package.git("init", "-q")
    assert holds_personal_things(package)


def test_a_new_worktree_with_a_removed_ones_name_starts_afresh(make_repo, tmp_path):
    repo, tree = make_repo("full"), Repo(tmp_path / "tree")
    repo.git("worktree", "add", "-q", "--detach", tree.root)
    tree.write(f"{OLD}/MEMORY.md", "# Memory\n\n## Stable Notes\n\nPort the importer\n")
    tree.prompt()
    assert "Port the importer" in tree.hook("SessionStart").context
    repo.git("worktree", "remove", "--force", tree.root)
    repo.git("worktree", "add", "-q", "--detach", tree.root)
    assert "Port the importer" not in tree.hook("SessionStart").context
    assert any(b"Port the importer" in text for text in moved(repo).values())


def test_outside_git_it_stays_in_the_tree(make_repo):
    repo = make_repo("full")
    shutil.rmtree(repo / ".git")
    save_personal_things(repo)
    assert holds_personal_things(repo)
    assert repo.mem_json("where")["personal"] == str(repo / OLD)


def test_with_a_read_only_git_folder_search_and_saving_work(make_repo, outside_program):
    repo = make_repo("full")
    earlier = drafts.create(repo, "runbook", "Importer resets", flags=["--private"])
    sandbox = [outside_program("bwrap"), "--dev-bind", "/", "/", "--ro-bind", *[repo / ".git"] * 2]

    def mem(*words):
        return run(*sandbox, "sh", ".claude/hooks/mem", "--agent", *words, cwd=repo.root).stdout

    later = mem("create", "--private", repo.draft(drafts.record())).split()[0]
    mem("checkpoint", "save", repo.draft(drafts.checkpoint()))
    assert earlier in mem("search", "ECONNRESET")
    assert later in mem("search", "Postgres")
    repo.prompt()
    assert {f"decisions/{later}.json", "graph.jsonl"} <= moved(repo).keys()


def test_all_that_the_first_version_stored_moves_unchanged(old):
    migrate(old)
    assert moved(old) == {
        name: text for name, text in SAMPLE.files().items() if name not in STAYING
    }
    assert set(os.listdir(old / OLD)) <= STAYING


def test_a_kill_at_any_step_loses_and_doubles_nothing(old):
    old.write(f"{PERSONAL}/statistics.jsonl", '{"time": 1.0}\n')
    results = []
    for steps in itertools.count():
        repo = Repo(shutil.copytree(old.root, old.root.with_name(f"after-{steps}")))
        was_killed = migrate_until_killed(repo, steps)
        migrate(repo)
        results.append(moved(repo))
        if not was_killed:
            break
    assert len(results) > 5
    assert all(result == results[-1] for result in results)


def migrate_until_killed(repo, steps):
    counter = itertools.count()

    def killable(change):
        return lambda *paths: sys.exit() if next(counter) >= steps else change(*paths)

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "remove"):
            patch.setattr(files, name, killable(getattr(files, name)))
        try:
            migrate(repo)
        except SystemExit:
            return True
    return False


def test_what_an_older_branch_writes_later_is_added(old):
    migrate(old)
    before = moved(old)
    [checkpoint] = [name for name in before if name.startswith("checkpoints/")]
    [record] = [name for name in before if name.startswith("sessions/")]
    old.write(f"{OLD}/{checkpoint}", "Another, in the same minute")
    old.write(f"{OLD}/{record}", "{}")
    old.write(f"{OLD}/statistics.jsonl", '{"time": 2.0}')
    old.write(f"{OLD}/cache/index.sqlite", "derived")
    migrate(old)
    after = moved(old)
    assert after["statistics.jsonl"] == before["statistics.jsonl"] + b'{"time": 2.0}\n'
    assert {before[checkpoint], b"Another, in the same minute", before[record]} <= {*after.values()}
    assert after[record] == b"{}"
    assert len([name for name in after if name.startswith("checkpoints/")]) == 2
    assert set(os.listdir(old / OLD)) <= STAYING


def test_what_a_branch_has_committed_or_linked_there_is_left_alone(old, tmp_path):
    old.write(f"{OLD}/outbox/planted.json", {})
    old.git("add", "-f", f"{OLD}/outbox")
    outside = Repo(tmp_path).write("outside/a.json", {})
    (old / OLD / "runbooks").symlink_to(outside.parent)
    migrate(old)
    assert not [name for name in moved(old) if name.startswith(("outbox", "runbooks"))]
    assert (outside.exists(), (old / OLD / "outbox/planted.json").exists()) == (True, True)
    assert len(Project(str(old.root)).personal_paths("runbooks")) == 1


def test_a_link_in_place_of_the_whole_folder_takes_nothing_from_outside(old, tmp_path):
    outside = (old / OLD).rename(tmp_path / "outside")
    (old / OLD).symlink_to(outside)
    before = sorted(outside.rglob("*"))
    migrate(old)
    assert sorted(outside.rglob("*")) == before


def test_files_arrive_whole_in_a_git_folder_on_another_disk(old, monkeypatch):
    folder, replace = old / OLD, files.replace
    checkpoints = {f"checkpoints/{f.name}": f.read_bytes() for f in folder.glob("checkpoints/*")}

    def within_one_disk(source, target):
        if files.is_within(source, str(folder)):
            raise OSError("Invalid cross-device link")
        replace(source, target)

    monkeypatch.setattr(files, "replace", within_one_disk)
    migrate(old)
    assert checkpoints
    assert checkpoints.items() <= moved(old).items()
    assert set(os.listdir(folder)) <= STAYING
