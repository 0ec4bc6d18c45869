"""A project that a released version made, with that version's own code, updates to this one.

At each release, add its commit to RELEASES. The tests need this repository's whole history.
"""

import shutil

import pytest

import drafts
from memsetup.catalog import RUNTIME
from memsetup.checks import check_repo
from memsetup.install.bundling import snapshot
from repos import CHECKOUT, PERSONAL, Repo, copier, memsetup

RELEASES = {"0.1.0": "d930970", "0.2.0": "6aa8124"}
PROFILES = {"0.1.0": ("minimal", "checkpoint", "full"), "0.2.0": ("full",)}
LOCAL = ".claude/settings.local.json"
GEMINI = ".gemini/settings.json"
RULE = "Never commit secrets or credentials."


@pytest.fixture(params=RELEASES)
def release(request, once):
    """A folder with a used project in each profile, and a template that has moved on since."""
    with once(f"release-{request.param}") as (folder, is_new):
        if is_new:
            source = Repo.create(folder / "source")
            source.git("fetch", "-q", CHECKOUT, "HEAD")
            source.git("reset", "-q", "--hard", RELEASES[request.param])
            for profile in PROFILES[request.param]:
                make_with_old_code(source, Repo.create(folder / profile), profile)
            if request.param == "0.2.0":
                make_with_agents(source, Repo.create(folder / "agents"))
            (folder / "today").mkdir()
            today = snapshot(CHECKOUT, folder / "today")
            source.git("fetch", "-q", today, "HEAD")
            source.git("read-tree", "-u", "--reset", "FETCH_HEAD")
            source.commit()
        return folder


def init_with_old_code(source, repo, *options):
    packages = {"PYTHONPATH": f"{source / 'src'}:{source / 'template/.claude/hooks'}"}
    memsetup("init", repo.root, "--template", source.root, *options, env=packages)


def make_with_old_code(source, repo, profile):
    init_with_old_code(source, repo, "-p", profile)
    repo.hook("SessionStart", source="startup")
    if profile != "minimal":
        repo.agent("checkpoint", "save", repo.draft(drafts.checkpoint()))
        repo.agent("summary", "save", repo.draft(drafts.summary()))
    if profile == "full":
        drafts.create(repo)
        drafts.create(repo, "preference", "Double quotes", flags=["--private"])
    assert RULE in repo.prompt().context
    repo.commit()


def make_with_agents(source, repo):
    repo.write("AGENTS.md", "Be brief.\n")
    repo.write("packages/api/AGENTS.md", "Prices are in cents.\n")
    repo.write(GEMINI, {"tools": {"allowed": ["read_file"]}})
    init_with_old_code(source, repo, "-p", "checkpoint", "-d", "agents=codex,gemini")
    assert len(repo.json(GEMINI)["tools"]["allowed"]) == 2
    repo.commit()


def project(release, profile, tmp_path):
    return Repo(shutil.copytree(release / profile, tmp_path / "shop"))


def update(tool, repo):
    if tool == "copier":
        return copier("update", "--defaults", cwd=repo.root)
    return memsetup("update", repo.root)


def stored(repo, profile):
    """All that `mem` shows of the project's data."""
    shown = {}
    if profile != "minimal":
        shown["blockers"] = repo.mem_json("checkpoint", "resume")["Open blockers"]
        shown["summaries"] = list(repo.mem_json("synthesis", "status")["new"])
    if profile == "full":
        for record in repo.mem_json("list"):
            shown |= {(record["id"], key): value for key, value in record.items() if key != "path"}
    return shown


@pytest.mark.parametrize("tool", ["memsetup", "copier"])
@pytest.mark.parametrize(
    ("release", "profile"),
    [(release, profile) for release in RELEASES for profile in PROFILES[release]],
    indirect=["release"],
)
def test_an_update_keeps_the_data_and_leaves_no_old_module(release, profile, tool, tmp_path):
    repo = project(release, profile, tmp_path)
    before, contents = stored(repo, profile), repo.files("_memory")
    update(tool, repo)

    assert "Run `memsetup" not in repo.hook("SessionStart", source="startup").notice
    assert repo.prompt().context.count(RULE) == 1
    assert before.items() <= stored(repo, profile).items()
    kept = {*repo.files("_memory").values(), *repo.files(PERSONAL).values()}
    data = [path for path in contents if path.count("/") > 1 and path.endswith((".json", ".md"))]
    lost = [path for path in data if contents[path] not in kept and "/state/" not in path]
    assert lost == []
    inside = {path.name for path in (repo / RUNTIME).iterdir()}
    assert inside == {".gitignore", "__pycache__", "manifest.json", "runtime.txt", "setup.json"}
    assert not [*repo.root.rglob("*.py"), *repo.root.rglob("*.pyc"), *repo.root.rglob("*.rej")]
    assert repo.errors() == ""
    memsetup("check", "--strict", repo.root)


@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
@pytest.mark.parametrize("tool", ["memsetup", "copier"])
def test_an_update_gives_the_other_clients_back_what_was_taken(release, tool, tmp_path):
    repo = project(release, "agents", tmp_path)
    update(tool, repo)
    assert repo.json(GEMINI)["tools"] == {"allowed": ["read_file"]}
    assert repo.prompt().context.count(RULE) == 1
    # Plain Copier can neither read nor delete a file of the user's.
    assert (repo / "CLAUDE.md").exists() == (tool == "copier")
    named = [found.id for found in check_repo(repo.root)]
    assert named == (["agents-md-hidden"] if tool == "copier" else [])


@pytest.mark.parametrize("release", ["0.1.0"], indirect=True)
def test_the_first_version_is_sent_to_an_update_which_works_in_a_bare_clone(release, tmp_path):
    repo = project(release, "full", tmp_path)
    assert [found.id for found in check_repo(repo.root)] == ["setup-outdated"]
    for command in ("init", "doctor", "import", "report"):
        assert "Run `memsetup update`" in memsetup(command, repo.root, status=1).stderr
    shutil.rmtree(repo / ".claude")
    update("memsetup", repo)
    assert RULE in repo.prompt().context
    assert check_repo(repo.root) == [] and not list(repo.root.rglob("*.py"))


@pytest.mark.parametrize("release", ["0.1.0"], indirect=True)
def test_an_edited_runtime_file_is_saved_and_named(release, tmp_path):
    repo = project(release, "minimal", tmp_path)
    path = max(repo.files(RUNTIME), key=lambda path: (path.endswith(".py"), len(repo.read(path))))
    edited = repo.read(path) + "# Our patch\n"
    repo.write(path, edited)
    assert f"{path} -> {PERSONAL}/removed/" in update("memsetup", repo).stdout
    assert list(repo.files(f"{PERSONAL}/removed").values()) == [edited.encode()]


def test_a_teammate_with_old_personal_settings_gets_each_thing_once(release, client, tmp_path):
    repo = project(release, "full", tmp_path)
    teammate = Repo(shutil.copytree(repo.root, tmp_path / "teammate"))
    update("memsetup", repo)
    repo.commit()
    teammate.git("pull", "-q", repo.root)
    assert teammate.read(LOCAL) != repo.read(LOCAL)
    (teammate / "src").mkdir()
    title = drafts.record()["title"]
    for folder in (teammate.root, teammate / "src"):
        [request] = client.run(folder, title).main
        assert request.text.count("This project's CORE rules:") == 1
        assert request.text.count(drafts.CONTENTS["decision"]["decision"]) == 1
    assert teammate.errors() == ""


@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
def test_where_git_ignores_claude_the_hooks_survive_a_plain_update_and_stop_the_next(
    release, tmp_path
):
    repo = project(release, "full", tmp_path)
    repo.write(".gitignore", ".claude/\n")
    repo.git("rm", "-rq", "--cached", ".claude")
    repo.commit()
    update("copier", repo)
    assert len(repo.mem_json("list")) == 2
    notice = repo.hook("SessionStart", source="startup").notice
    assert "`memsetup init`" in notice
    assert ".claude/commands/" in notice or ".claude/agents/" in notice
    assert RULE in repo.prompt().context
    repo.commit()
    assert "Run `memsetup update`" in copier("update", "--defaults", repo.root, status=1).stderr
    memsetup("init", repo.root)
    assert "memsetup init" not in repo.hook("SessionStart", source="startup").notice
    assert (repo / ".claude/commands/prime.md").is_file()
