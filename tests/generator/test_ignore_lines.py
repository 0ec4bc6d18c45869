"""Nothing personal enters a package or an image. Each tool builds its own archive here."""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
from docker.utils.build import exclude_paths

import drafts
from memsetup.install import ignore_lines
from memsetup.install.plan import Plan
from repos import PERSONAL, Repo, copier, memsetup, run

PRIVATE = "only-for-me"
PROJECT = '[project]\nname = "shop"\nversion = "1"\ndescription = "A shop"\n'
HATCH = f'[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n{PROJECT}'


@pytest.fixture
def repo(make_repo):
    repo = make_repo("full")
    repo.write("shop/__init__.py", "")
    add_personal_data(repo)
    return repo


def add_personal_data(repo):
    drafts.create(repo, title=PRIVATE, flags=["--private"])
    repo.draft({"title": PRIVATE})
    for path in ("settings.local.json", "memory-config.local.json"):
        repo.write(f".claude/{path}", {"env": {"NOTE": PRIVATE}})
    repo.write("_memory/local/MEMORY.md", PRIVATE)


def protect(repo):
    plan = Plan(repo.root)
    ignore_lines.add_missing(plan)
    plan.apply()
    assert ignore_lines.gaps(repo.root) == []
    return sorted(plan.writes)


def leaks(files):
    assert any(name.endswith("shop/__init__.py") for name in files)
    return [
        name
        for name, content in files.items()
        if PRIVATE.encode() in content or "memhooks/__pycache__" in name or PERSONAL in name
    ]


def unpacked(archive):
    with tarfile.open(archive) as tar:
        return {file.name: tar.extractfile(file).read() for file in tar if file.isfile()}


def sdist(repo, backend):
    folder = tempfile.mkdtemp(dir=repo.root.parent)
    run(sys.executable, "-c", f"import {backend} as b; b.build_sdist({folder!r})", cwd=repo.root)
    return unpacked(*Path(folder).iterdir())


def context(repo, name=".dockerignore"):
    """As Docker's Python client reads the ignore file and chooses the files."""
    text = repo.read(name) if (repo / name).exists() else ""
    lines = [line.strip() for line in text.splitlines() if line.strip() and line[0] != "#"]
    paths = (repo / path for path in exclude_paths(str(repo.root), lines))
    return {path.as_posix(): path.read_bytes() for path in paths if path.is_file()}


@pytest.mark.parametrize(
    ("backend", "files", "changed"),
    [
        ("hatchling.build", {}, [".gitignore"]),
        ("hatchling.build", {".gitignore": "dist\r\n*.log"}, [".gitignore"]),
        ("flit_core.buildapi", {}, []),
        ("pdm.backend", {}, []),
        ("poetry.core.masonry.api", {}, []),
        ("setuptools.build_meta", {}, []),
        ("setuptools.build_meta", {"MANIFEST.in": "graft .\n"}, ["MANIFEST.in"]),
        ("setuptools.build_meta", {"MANIFEST.in": "global-include *.md *.json"}, ["MANIFEST.in"]),
    ],
)
def test_an_sdist(repo, backend, files, changed):
    repo.write("pyproject.toml", HATCH.replace("hatchling.build", backend))
    for path, content in files.items():
        repo.write(path, content)
    assert bool(leaks(sdist(repo, backend))) == bool(changed)
    assert protect(repo) == changed
    assert leaks(sdist(repo, backend)) == []
    assert all(repo.read(path).startswith(content) for path, content in files.items())


def test_a_package_of_a_monorepo_gets_the_lines_in_the_file_that_hatch_reads(make_repo, tmp_path):
    mono = Repo.create(tmp_path / "mono")
    mono.write(".gitignore", "dist\n")
    skipped = shutil.ignore_patterns(".git")
    package = Repo(shutil.copytree(make_repo("full").root, mono / "api", ignore=skipped))
    package.write("pyproject.toml", HATCH)
    package.write("shop/__init__.py", "")
    add_personal_data(package)
    assert protect(package) == ["../.gitignore"]
    assert leaks(sdist(package, "hatchling.build")) == []


@pytest.mark.parametrize(
    ("package", "files"),
    [
        ({}, {".npmignore": "tests\n"}),
        ({"files": ["**/*", ".claude", "_memory"]}, {}),
        ({}, {".claude/.gitignore": "scratch\n"}),
        ({"files": ["shop", "./.claude/"]}, {".claude/.npmignore": ""}),
    ],
)
def test_an_npm_package(repo, outside_program, package, files):
    repo.write("package.json", {"name": "shop", "version": "1.0.0", **package})
    for path, content in files.items():
        repo.write(path, content)
    protect(repo)
    options = ["--dry-run", "--json", "--offline", "--no-update-notifier"]
    [packed] = json.loads(run(outside_program("npm"), "pack", *options, cwd=repo.root).stdout)
    assert leaks({f["path"]: (repo / f["path"]).read_bytes() for f in packed["files"]}) == []


@pytest.mark.parametrize(
    ("files", "read"),
    [
        ({"Dockerfile": ""}, ".dockerignore"),
        ({"deploy/api.Dockerfile": ""}, ".dockerignore"),
        ({".dockerignore": ".git\r\nlocal\r\nsettings.local.json"}, ".dockerignore"),
        ({".dockerignore": "*\n!shop\n!_memory\n"}, ".dockerignore"),
        ({"Dockerfile": "", "Dockerfile.dockerignore": "dist\n"}, "Dockerfile.dockerignore"),
    ],
)
def test_a_docker_context(repo, files, read):
    for path, content in files.items():
        repo.write(path, content)
    assert leaks(context(repo, read))
    assert read in protect(repo)
    assert leaks(context(repo, read)) == []


def test_without_git_a_dockerfile_is_still_found(repo, monkeypatch):
    repo.write("deploy/Dockerfile", "")
    monkeypatch.setenv("PATH", "")
    assert protect(repo) == [".dockerignore"]


def test_lines_that_do_the_job_already_are_left_alone(repo):
    repo.write("pyproject.toml", HATCH)
    repo.write(".gitignore", "__pycache__/\n*.local.json\n/_memory/local/\n")
    repo.write(".dockerignore", "*\n!shop\n")
    assert protect(repo) == []


@pytest.mark.parametrize(
    ("backend", "setting", "advice"),
    [
        ("hatchling.build", "[tool.hatch.build]\nignore-vcs = true", 'exclude = ["**/_memory/'),
        ("flit_core.buildapi", '[tool.flit.sdist]\ninclude = ["_memory/"]', '"_memory/" narrower'),
        ("pdm.backend", '[tool.pdm.build]\nsource-includes = [\n"**/*.md"]', '"**/*.md" narrower'),
        ("poetry.core.masonry.api", "[tool.poetry]\ninclude = [{path = '**/*.json'}]", "narrower"),
        ("poetry.core.masonry.api", "[tool.poetry]\ninclude = ['*.md', 'shop/**']", ""),
    ],
)
def test_a_setting_that_only_a_person_can_change_is_named(repo, backend, setting, advice):
    repo.write("pyproject.toml", HATCH.replace("hatchling.build", backend) + setting)
    plan = Plan(repo.root)
    ignore_lines.add_missing(plan)
    assert plan.writes == {}
    assert bool(leaks(sdist(repo, backend))) == bool(plan.notes) == bool(advice)
    assert advice in "".join(plan.notes)


def test_init_and_update_add_the_lines_and_say_so(empty_repo, template):
    empty_repo.write("pyproject.toml", HATCH)
    said = memsetup("init", empty_repo.root, "--template", template).stdout
    assert ".gitignore gets lines that keep personal files out of the sdist" in said
    assert not (empty_repo / ".dockerignore").exists()
    empty_repo.write("Dockerfile", "COPY . .\n")
    empty_repo.commit()
    said = memsetup("update", empty_repo.root, "--branch", "main").stdout
    assert ".dockerignore gets lines that keep personal files out of Docker images" in said
    assert ignore_lines.gaps(empty_repo.root) == []


def test_a_trial_and_plain_copier_edit_no_root_file(template, tmp_path):
    trial, plain = (Repo.create(tmp_path / name) for name in ("trial", "plain"))
    for repo in (trial, plain):
        repo.write("pyproject.toml", HATCH)
        repo.write(".dockerignore", "dist\n")
    said = memsetup("init", trial.root, "--template", template, "--local").stdout
    assert "Personal files would get into the sdist" in said
    copier("copy", "--defaults", template, plain.root)
    for repo in (trial, plain):
        assert (repo.read(".dockerignore"), (repo / ".gitignore").exists()) == ("dist\n", False)
