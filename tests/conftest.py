"""Fixtures: the working tree as a template, and projects rendered from it once a run."""

import hashlib
import json
import math
import os
import shutil
from contextlib import contextmanager

import pytest

import compiled_runtime
import tracer
import wine
from memhooks.core.files import Lock
from memsetup.install.bundling import snapshot
from real_programs import client  # noqa: F401
from repos import CHECKOUT, REMEMBERED_PYTHON, Repo, memsetup, run


def pytest_collection_modifyitems(items):
    for item in items if wine.PYTHON else ():
        if reason := wine.reason_to_skip(item.nodeid):
            item.add_marker(pytest.mark.skip(reason=reason))


CLIENTS_VARIABLES = ("CLAUDE", "ANTHROPIC", "CODEX", "COPILOT", "GEMINI")
# pip and npm keep the developer's settings, although the home folder is a scratch one.
INSTALLERS_PLACES = {
    "XDG_CONFIG_HOME": "~/.config",
    "XDG_CACHE_HOME": "~/.cache",
    "NPM_CONFIG_USERCONFIG": "~/.npmrc",
}


@pytest.fixture(autouse=True, scope="session")
def _isolated_environment(tmp_path_factory):
    """No test sees the developer's git config or transcripts, or the session that it runs in."""
    config = tmp_path_factory.mktemp("git") / "config"
    config.write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
        f"[core]\nexcludesFile = {os.devnull}\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith((*CLIENTS_VARIABLES, "GIT_", "MEMSETUP_DISABLE", "MEMSETUP_ATT")):
                patch.delenv(name)
        for name, place in INSTALLERS_PLACES.items():
            patch.setenv(name, os.environ.get(name) or os.path.expanduser(place))
        for name in ("HOME", "USERPROFILE"):
            patch.setenv(name, str(config.parent))
        patch.setenv("PYTHONPATH", str(CHECKOUT / "src"))
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("MEMSETUP_JINJA_CACHE", str(tmp_path_factory.mktemp("jinja")))
        patch.setenv("GIT_CONFIG_GLOBAL", str(config))
        patch.setenv("COPIER_CACHE_DIR", str(config.parent / "copier"))
        yield


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """`with once(name) as (folder, is_new)`: a folder that parallel workers build only once."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    @contextmanager
    def guarded(name):
        folder, done = base / name, base / f"{name}.done"
        with Lock(str(base / f"{name}.lock"), wait=math.inf):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
            yield folder, not done.exists()
            done.touch()

    return guarded


@pytest.fixture(scope="session")
def template(once):
    """A git repository of the template as it is on disk, committed or not."""
    with once("template") as (folder, is_new):
        return snapshot(CHECKOUT, folder) if is_new else folder


@pytest.fixture
def fork(template, tmp_path):
    """A copy of the template that a test may add commits to."""
    return Repo(shutil.copytree(template, tmp_path / "fork"))


@pytest.fixture(scope="session")
def hooks_python(tmp_path_factory):
    """What a rendered project runs in the place of the Python on PATH, if anything."""
    if wine.PYTHON:
        yield wine.STARTER
    elif os.environ.get("COVERAGE_RUN") and os.name == "posix":
        folder = tmp_path_factory.mktemp("arcs")
        yield tracer.write_starter(folder)
        tracer.add_to_coverage(folder, CHECKOUT / "src")
    else:
        yield None


@pytest.fixture
def make_repo(once, template, tmp_path, hooks_python):
    """`make_repo("full", signal="")`: a git repository with a committed set-up."""

    def make(profile="minimal", folder="shop", **answers):
        answers = json.dumps({"profile": profile, **answers}, sort_keys=True)
        with once(hashlib.sha256(answers.encode()).hexdigest()[:12]) as (cache, is_new):
            if is_new:
                (cache / "answers.yml").write_text(answers)
                repo = Repo.create(cache / "shop")
                options = ["--template", template, "--data-file", cache / "answers.yml"]
                memsetup("init", repo.root, *options)
                repo.commit()
                compiled_runtime.build(repo, cache / "compiled")
        repo = Repo(shutil.copytree(cache / "shop", tmp_path / folder))
        compiled_runtime.lend(repo, cache / "compiled")
        if hooks_python:
            repo.write(REMEMBERED_PYTHON, f"{hooks_python}\n")
        return repo

    return make


@pytest.fixture
def empty_repo(tmp_path):
    return Repo.create(tmp_path / "shop")


@pytest.fixture
def outside_program():
    """The path of a program that CI installs. Elsewhere a missing one skips the test."""

    def find(name):
        path = shutil.which(name)
        if not path or run(path, "-V" if name == "tmux" else "--version", status=None).returncode:
            (pytest.fail if os.environ.get("MEMSETUP_REQUIRE_TOOLS") else pytest.skip)(
                f"needs {name}"
            )
        return path

    return find
