"""The hooks' code as a version of the template has it. Only this machine's disk is asked."""

import io
import os
import re
import tarfile
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from memhooks.api import GitError
from memsetup.catalog import CHECKOUT, PACKAGED, Catalog
from memsetup.git import git
from memsetup.install import bundling
from memsetup.install.installation import Installation

HOOKS = "template/.claude/hooks/"
SOURCE = "src/memhooks/"
SHIPPED = (".py", ".json", ".md")
# A commit's id, a tag, or what `git describe` makes of the two.
_VERSION_NAME = re.compile(r"\w[\w./+-]*")

# Each file's text with LF line ends, by its path in the template's repository.
Version = dict[str, str]


@cache
def own_version() -> Version:
    """The one that this memsetup consists of, which needs no git."""
    folders = {HOOKS: Catalog().root / HOOKS, SOURCE: Path(__file__).parents[3] / "memhooks"}
    return {
        prefix + path.relative_to(folder).as_posix(): _plain(path.read_bytes())
        for prefix, folder in folders.items()
        for path in folder.rglob("*")
        if path.suffix in (*SHIPPED, ".jinja")
    }


def recorded_version(installed: Installation) -> Version | None:
    """The one that a project's answers name, if the package or a folder here has it."""
    name = str(installed.answers.get("_commit") or "")
    if not _VERSION_NAME.fullmatch(name):
        return None
    versions = (_version_in(repository, name) for repository in _repositories(installed))
    return next(filter(None, versions), None)


def _repositories(installed: Installation) -> Iterator[Path]:
    """A fork's tag may have the name of one of ours, so the recorded folder comes first."""
    address = urlparse(bundling.plain_url(str(installed.answers.get("_src_path") or "")))
    folder = Path(url2pathname(address.path))
    # A repository inside the project is one that the change under review could have brought.
    if address.scheme == "file" and not folder.resolve().is_relative_to(installed.root):
        yield folder
    if PACKAGED.is_dir():
        with tempfile.TemporaryDirectory(prefix="memsetup-") as scratch:
            bundling.unpack(PACKAGED, Path(scratch))
            yield Path(scratch)
    else:
        yield CHECKOUT


def _version_in(repository: Path, name: str) -> Version:
    offline = ("-c", "protocol.allow=never")
    try:
        parts = git(repository, *offline, "ls-tree", "--name-only", name, HOOKS[:-1], SOURCE[:-1])
        archive = parts and git(repository, *offline, "archive", name, *parts.split())
    except GitError:
        return {}
    if not archive:
        return {}
    with tarfile.open(fileobj=io.BytesIO(os.fsencode(archive))) as tar:
        return {
            member.name: _plain(file.read())
            for member in tar
            if member.isfile() and (file := tar.extractfile(member))
        }


def _plain(content: bytes) -> str:
    return content.decode(errors="replace").replace("\r\n", "\n")
