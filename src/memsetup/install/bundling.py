"""The template's history as a git bundle, which lets an installed package work offline.

Standard library only: the build hook uses this too.
"""

import json
import re
import shutil
import tempfile
from pathlib import Path

from memsetup.git import ask, commit_everything, git

BUNDLE = "template.bundle"
ORIGIN = "origin.json"
TEMPLATE_PARTS = ("copier.yml", "features.yaml", "jinja", "profiles", "template", "src/memhooks")
SHORT_FORMS = (
    (r"^gh:/?", "https://github.com/"),
    (r"^gl:/?", "https://gitlab.com/"),
    (r"^([\w.-]+@[\w.-]+):/?", r"ssh://\1/"),
)


def portable_url(source: str) -> str:
    """A repository's address as the answers record it: absolute, with `git+`, no credentials."""
    url = re.sub(r"^(https?://)[^/]*@", r"\1", plain_url(source))
    return "git+" + re.sub(r"^(\w+://[^/:@]*):[^/]*@", r"\1@", url)


def plain_url(source: str) -> str:
    url = source.removeprefix("git+")
    for pattern, replacement in SHORT_FORMS:
        url = re.sub(pattern, replacement, url)
    return url if "://" in url else Path(url).expanduser().resolve().as_uri()


def origin_of(checkout: Path) -> dict[str, str]:
    """Where a source tree came from, and how much history it has: full, shallow or none."""
    if not (checkout / ".git").exists():
        return {"url": portable_url(str(checkout)), "history": "none", "boundary": ""}
    remote = ask(checkout, "config", "remote.origin.url") or "."
    url = portable_url(remote if ":" in remote else str(checkout / remote))
    shallow = checkout / git(checkout, "rev-parse", "--git-path", "shallow").strip()
    boundary = shallow.read_text() if shallow.exists() else ""
    origin = {"url": url, "history": "shallow" if boundary else "full", "boundary": boundary}
    is_ahead = ask(checkout, "rev-list", "-1", "@{upstream}..HEAD")
    return origin | {"unpublished": is_ahead or ""}


def pack(checkout: Path, folder: Path) -> None:
    """Write a source tree's bundle and origin into a folder."""
    origin = origin_of(checkout)
    (folder / ORIGIN).write_text(json.dumps(origin))
    with tempfile.TemporaryDirectory() as scratch:
        repository = checkout if origin["history"] != "none" else snapshot(checkout, Path(scratch))
        git(repository, "bundle", "create", "-q", folder / BUNDLE, "HEAD", "--tags")


def unpack(folder: Path, repository: Path) -> None:
    """Clone a packed folder. `git clone` would refuse a shallow checkout's bundle."""
    git(repository, "init", "-q", "--template=", scratch=True)
    boundary = json.loads((folder / ORIGIN).read_bytes())["boundary"]
    if boundary:
        (repository / ".git" / "shallow").write_text(boundary)
    git(repository, "fetch", "-q", folder / BUNDLE, "HEAD", "refs/tags/*:refs/tags/*", scratch=True)
    git(repository, "checkout", "-q", "-B", "memsetup", "FETCH_HEAD", scratch=True)


def snapshot(checkout: Path, repository: Path) -> Path:
    """A one-commit repository of the template's files as they are on disk."""
    for part in TEMPLATE_PARTS:
        if (checkout / part).is_dir():
            skipped = shutil.ignore_patterns("__pycache__")
            shutil.copytree(checkout / part, repository / part, ignore=skipped)
        else:
            shutil.copy(checkout / part, repository / part)
    (repository / "template/.claude/hooks/mem.jinja").chmod(0o755)  # A ZIP may have lost the bit.
    commit_everything(repository)
    return repository
