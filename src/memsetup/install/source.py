"""Choosing the template's repository, and cloning it at the version to render."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from memhooks.api import GitError
from memsetup.catalog import CHECKOUT, PACKAGED
from memsetup.errors import SetupError
from memsetup.git import ask, git
from memsetup.install import bundling
from memsetup.install.installation import Installation

CLONE_SECONDS = 120
LIMITED_HISTORY = {
    "shallow": "This memsetup was built from a shallow clone. A project made by an earlier commit "
    "can be updated only while its recorded source is in reach.",
    "none": "This memsetup was built without git history, as from a ZIP. No other version can "
    "update what it makes: to upgrade, run `memsetup remove`, then `memsetup init`.",
}


@dataclass
class Source:
    """A private clone, and the address that the answers record for it."""

    url: str
    clone: Path
    notes: list[str] = field(default_factory=list)
    # Whether the repository at `url` may lack the clone's last commit.
    is_unpublished: bool = False

    def resolve(self, ref: str) -> str | None:
        if ref.startswith("-"):
            return None
        return ask(self.clone, "rev-parse", "-q", "--verify", f"{ref}^{{commit}}")

    def includes(self, ref: str) -> bool:
        """Whether `ref` is the version to render, or an earlier one."""
        commit = self.resolve(ref)
        return bool(commit) and ask(self.clone, "merge-base", "HEAD", str(commit)) == commit

    def move_to(self, ref: str) -> None:
        commit = self.resolve(ref) or self.resolve(f"origin/{ref}")
        if not commit:
            raise SetupError(f"{self.url} has no version called {ref}.")
        git(self.clone, "checkout", "-q", "-B", "memsetup", commit, scratch=True)


@contextmanager
def open_source(
    template: str | None = None, installed: Installation | None = None, ref: str | None = None
) -> Iterator[Source]:
    """The given template; else the best one for an installation; else the package's own.

    It stands at `ref`, or else at its newest commit.
    """
    with tempfile.TemporaryDirectory(prefix="memsetup-") as scratch:
        folder = Path(scratch)
        if template:
            source = _cloned(template, folder / "given")
        elif installed:
            source = _for_installation(installed, folder)
            if ref and source.clone.name == "packaged" and not source.resolve(ref):
                source = _for_later_version(installed, ref, folder)
        else:
            source = _packaged(folder / "packaged")
        if ref:
            source.move_to(ref)
        yield source


def _for_later_version(installed: Installation, ref: str, folder: Path) -> Source:
    """A tag may be younger than this package, and the package holds no branches."""
    try:
        return _cloned(installed.source, folder / "later")
    except SetupError as error:
        raise SetupError(f"This memsetup does not hold a version called {ref}. {error}") from None


def _for_installation(installed: Installation, folder: Path) -> Source:
    packaged = _packaged(folder / "packaged")
    url = bundling.portable_url(installed.source)
    has_commit = packaged.includes(installed.commit)
    same_source = packaged.url.removesuffix(".git") == url.removesuffix(".git")
    offline = Source(url, packaged.clone, is_unpublished=packaged.is_unpublished)
    if has_commit and same_source:
        return offline
    older = f"This memsetup is older than the project, or lacks its history ({installed.commit})."
    # A fork decides when its repos move on, even if we have the commit that they are at.
    try:
        recorded = _cloned(installed.source, folder / "recorded")
    except SetupError as error:
        if has_commit:
            offline.notes.append(f"{url} is out of reach, so the package's template was used.")
            return offline
        advice = "Upgrade memsetup, or name the repository with --template."
        raise SetupError("\n".join([older, str(error), *packaged.notes, advice])) from None
    if same_source:
        recorded.notes.append(f"{older} The template came from {url}.")
    elif not has_commit and recorded.includes(str(packaged.resolve("HEAD"))):
        recorded.notes.append(f"This memsetup is older than the project's template, from {url}.")
    return recorded


def _cloned(address: str, clone: Path) -> Source:
    url = bundling.portable_url(address)
    try:
        plain = bundling.plain_url(address)
        git(clone.parent, "clone", "-q", "--no-checkout", "--", plain, clone, timeout=CLONE_SECONDS)
    except GitError as error:
        cause = str(error).replace(bundling.plain_url(address), url).splitlines()[0]
        raise SetupError(f"Cannot clone the template {url}: {cause}") from None
    source = Source(url, clone)
    source.move_to("HEAD")
    if not (clone / "features.yaml").is_file():
        raise SetupError(f"{url} is not a memsetup template: it has no features.yaml.")
    return source


def _packaged(clone: Path) -> Source:
    clone.mkdir()
    if PACKAGED.is_dir():
        origin = json.loads((PACKAGED / bundling.ORIGIN).read_bytes())
        bundling.unpack(PACKAGED, clone)
    else:
        origin = bundling.origin_of(CHECKOUT)
        if origin["history"] == "none":
            bundling.snapshot(CHECKOUT, clone)
        else:
            _cloned(str(CHECKOUT), clone)
    limit = LIMITED_HISTORY.get(origin["history"])
    url = _installed_from()
    is_unpublished = not url and bool(origin.get("unpublished")) and "file://" not in origin["url"]
    return Source(url or origin["url"], clone, [limit] if limit else [], is_unpublished)


def _installed_from() -> str | None:
    """The git URL that pip or uv was given. The clone that they build from may not know it."""
    direct = json.loads(metadata.distribution("memsetup").read_text("direct_url.json") or "{}")
    return bundling.portable_url(direct["url"]) if "vcs_info" in direct else None
