"""The package as users install it, with its source out of reach."""

import os
import shutil
import sys
import zipfile

import pytest
import yaml

from memsetup.install.bundling import TEMPLATE_PARTS, portable_url
from repos import CHECKOUT, Repo, run

COMMAND = ".claude/commands/tag-core.md"


@pytest.fixture
def upstream(tmp_path):
    repo = Repo.create(tmp_path / "upstream")
    others = ("src/memsetup", "pyproject.toml", "hatch_build.py", "README.md", ".gitignore")
    for name in (*TEMPLATE_PARTS, *others):
        if (CHECKOUT / name).is_dir():
            skipped = shutil.ignore_patterns("__pycache__")
            shutil.copytree(CHECKOUT / name, repo / name, ignore=skipped)
        else:
            shutil.copy(CHECKOUT / name, repo / name)
    repo.commit()
    return repo


def installed(site):
    """Runs the memsetup in that folder, ahead of the one that the tests use."""
    where = run(
        sys.executable, "-c", "import memhooks; print(memhooks)", env={"PYTHONPATH": str(site)}
    )
    assert str(site) in where.stdout
    return lambda *arguments, **options: run(
        sys.executable, "-m", "memsetup", *arguments, env={"PYTHONPATH": str(site)}, **options
    )


def wheel_of(source, site, *options):
    """By default through an sdist, as a release is built."""
    run(sys.executable, "-m", "build", "--no-isolation", "-o", f"{site}-dist", *options, source)
    [wheel] = site.with_name(f"{site.name}-dist").glob("*.whl")
    zipfile.ZipFile(wheel).extractall(site)
    return installed(site)


def test_a_wheel_sets_up_and_updates_offline(upstream, empty_repo, tmp_path):
    upstream.git("remote", "add", "origin", tmp_path / "published")
    old = wheel_of(upstream.root, tmp_path / "old")
    upstream.replace(f"template/{COMMAND}", "Propose", "NEWER")
    upstream.commit()
    new = wheel_of(upstream.root, tmp_path / "new")
    upstream.root.rename(tmp_path / "hidden")

    old("init", empty_repo.root)
    answers = yaml.safe_load(empty_repo.read(".copier-answers.yml"))
    assert answers["_src_path"] == f"git+{(tmp_path / 'published').as_uri()}"
    new("update", empty_repo.root)
    assert "NEWER" in empty_repo.read(COMMAND)
    new("check", "--strict", empty_repo.root)
    assert "older than the project" in old("update", empty_repo.root, status=1).stderr
    (tmp_path / "hidden").rename(tmp_path / "published")
    assert "older than the project" in old("update", empty_repo.root).stdout
    assert "NEWER" in empty_repo.read(COMMAND)

    published = Repo(tmp_path / "published")
    published.replace(f"template/{COMMAND}", "NEWER", "TAGGED")
    published.commit()
    published.git("tag", "v1.0")
    assert "no version called v2" in new("update", empty_repo.root, "--ref", "v2", status=1).stderr
    new("update", empty_repo.root, "--ref", "v1.0")
    assert "TAGGED" in empty_repo.read(COMMAND)


def test_git_2_30_renders_the_package_and_not_the_remote(
    upstream, empty_repo, tmp_path, outside_program
):
    """It ignores GIT_CONFIG_COUNT and GIT_CONFIG_GLOBAL."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(outside_program("old-git"))
    tool = wheel_of(upstream.root, tmp_path / "site", "--wheel")
    upstream.replace(f"template/{COMMAND}", "Propose", "REMOTE")
    upstream.commit()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
        assert "2.30" in empty_repo.git("--version")
        tool("init", empty_repo.root)
        tool("update", empty_repo.root, "-d", "signal=OK")
    assert "REMOTE" not in empty_repo.read(COMMAND)
    assert "with: OK" in empty_repo.prompt().context


def test_an_install_from_a_git_url_records_that_url(upstream, empty_repo, tmp_path):
    url, site = f"git+{upstream.root.as_uri()}", tmp_path / "site"
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--target", site]
    run(sys.executable, "-m", "pip", "install", *options, url)
    shutil.rmtree(upstream.root)
    installed(site)("init", empty_repo.root)
    assert f"_src_path: {url}\n" in empty_repo.read(".copier-answers.yml")
    empty_repo.write(".gitignore", ".claude/\n")
    empty_repo.commit()
    refusal = installed(site)("update", empty_repo.root, "--branch", "memory", status=1)
    assert "git ignores files of this set-up" in refusal.stderr


@pytest.mark.parametrize("kind", ["shallow clone", "ZIP"])
def test_a_build_without_history_works_and_says_its_limit(upstream, empty_repo, tmp_path, kind):
    upstream.commit()
    source = tmp_path / "source"
    run("git", "clone", "-q", "--depth=1", upstream.root.as_uri(), source)
    if kind == "ZIP":
        shutil.rmtree(source / ".git")
    tool = wheel_of(source, tmp_path / "site", "--wheel")
    shutil.rmtree(upstream.root)
    assert kind in tool("init", empty_repo.root).stdout
    tool("update", empty_repo.root, "-d", "signal=OK")
    assert "with: OK" in empty_repo.prompt().context


@pytest.mark.parametrize(
    ("source", "recorded"),
    [
        ("https://me:secret@x.invalid/a.git", "git+https://x.invalid/a.git"),
        ("git+https://token@x.invalid/a", "git+https://x.invalid/a"),
        ("git@x.invalid:a/b.git", "git+ssh://git@x.invalid/a/b.git"),
        ("ssh://git:secret@x.invalid/a", "git+ssh://git@x.invalid/a"),
        ("/a b/c", "git+file:///a%20b/c"),
    ],
)
def test_a_source_is_recorded_without_credentials(source, recorded):
    assert portable_url(source) == recorded
