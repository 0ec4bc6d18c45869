"""The ignore lines that keep personal files out of a repository's packages and images.

Git reads the `.gitignore` files in our own folders, but some build tools do not.
"""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from memhooks.api import PERSONAL_FILE, MemError, read_object, read_text, switch
from memsetup.catalog import RUNTIME
from memsetup.git import ask
from memsetup.install.place import Place
from memsetup.install.plan import PERSONAL_MEMORY, Plan
from memsetup.limits import read_bytes

HEADING = "# memsetup: personal files stay out of packages and images"
FOLDERS = (PERSONAL_MEMORY, f"{RUNTIME}/__pycache__")
FILES = (switch.LOCAL_SETTINGS, PERSONAL_FILE)
# Where a usual clone has its personal data. The ignore file serves every clone, not just this one.
STORE = ".git/memsetup"
# These pack every file that the project's own .gitignore does not name.
PACKS_EVERYTHING = re.compile(
    r"""(?m)^[^#\n]*build-backend["']?\s*=\s*["'](hatchling|scikit_build_core)\b"""
    r"|^\[tool\.hatch\.build\b"
)
IGNORES_GITIGNORE = re.compile(r"(?m)^[^#\n]*ignore-vcs\s*=\s*true")
# Setuptools packs our folders only where MANIFEST.in reaches into them.
WIDE_MANIFEST_LINE = re.compile(
    r"(?m)^\s*(global-include\s|(graft|recursive-include)\s+(\./?\s|(\./)?(\*|_memory|\.claude))"
    r"|include\s(.*\s)?(\*+/|_memory|\.claude))"
)
LISTING_SECTION = re.compile(r"(?ms)^\[tool\.(?:flit\.sdist|pdm\.build|poetry)\](.*?)(?=^\[|\Z)")
INCLUDE_SETTING = re.compile(r"(?m)^[ \t]*(?:source-)?includes?\s*=\s*\[([^\]]*)")
DOCKER_FILES = (
    *("[Dd]ockerfile", "Dockerfile.*", "Dockerfile-*", "*.[Dd]ockerfile", "Containerfile*"),
    *("compose.y*ml", "docker-compose*.y*ml"),
)


@dataclass(frozen=True)
class Gap:
    file: str  # From the project's root.
    tool: str  # What the tool builds, such as "the sdist".
    lines: list[str] = field(default_factory=list)
    # What to do, where no added line would help.
    advice: str = ""

    @property
    def message(self) -> str:
        advice = self.advice or f"{self.file} needs these lines: {', '.join(self.lines)}"
        return f"Personal files would get into {self.tool}. {advice}"


def gaps(root: Path) -> list[Gap]:
    """What is missing, for each tool that builds from the project's folder or from one above it."""
    place = Place(root)
    found: dict[str, Gap] = {}
    for folder in (place.root, *place.root.parents):
        if folder.is_relative_to(place.top):
            for tool in (_hatch, _setuptools, _listed_by_hand, _npm, _docker):
                found |= {gap.file: gap for gap in tool(place, folder) if gap.lines or gap.advice}
    return list(found.values())


def add_missing(plan: Plan) -> None:
    for gap in gaps(plan.root):
        file = plan.root / gap.file
        if gap.advice or plan.obstacle(gap.file):
            plan.notes.append(gap.message)
            continue
        old = read_bytes(file) if file.exists() else b""
        added = "\n".join([*([""] if old else []), HEADING, *gap.lines, ""])
        newline = "\r\n" if b"\r\n" in old else "\n"
        plan.write(gap.file, old + added.replace("\n", newline).encode(), exactly=True)
        plan.reasons[gap.file] = f"gets lines that keep personal files out of {gap.tool}."


def _hatch(place: Place, folder: Path) -> Iterator[Gap]:
    project = _text(folder / "pyproject.toml")
    if not PACKS_EVERYTHING.search(project):
        return
    tool, inside = "the sdist", _personal(place, folder)
    settings = project + _text(folder / "hatch.toml")
    if IGNORES_GITIGNORE.search(settings):
        if patterns := [f'"**/{path}"' for path in (*FOLDERS, *FILES) if path not in settings]:
            advice = f"With ignore-vcs, Hatch needs this setting: exclude = [{', '.join(patterns)}]"
            yield Gap(place.from_root(folder / "pyproject.toml"), tool, advice=advice)
        return
    # Only the nearest file is read, so a new one would put the team's own out of use.
    above = (at / ".gitignore" for at in (folder, *folder.parents) if at.is_relative_to(place.top))
    file = next(filter(Path.is_file, above), folder / ".gitignore")
    yield Gap(place.from_root(file), tool, _unmatched(inside, _text(file).splitlines()))


def _setuptools(place: Place, folder: Path) -> Iterator[Gap]:
    file = folder / "MANIFEST.in"
    text = _text(file) + "\n"
    if wide := list(WIDE_MANIFEST_LINE.finditer(text)):
        # A line takes out only what the lines before it have brought in.
        later = {" ".join(line.split()) for line in text[wide[-1].end() :].splitlines()}
        prefix = place.root.relative_to(folder)
        lines = [f"prune {(prefix / path).as_posix()}" for path in FOLDERS]
        lines += [f"exclude {(prefix / path).as_posix()}" for path in FILES]
        lines.append(f"prune {(prefix / '.claude/worktrees').as_posix()}")
        lines += [f"prune {STORE}"] if folder == place.top else []
        missing = [line for line in lines if line not in later]
        yield Gap(place.from_root(file), "the sdist", missing)


def _listed_by_hand(place: Place, folder: Path) -> Iterator[Gap]:
    """Flit, PDM and Poetry pack the code, and whatever the project lists, ignored or not."""
    file = folder / "pyproject.toml"
    listed = " ".join(INCLUDE_SETTING.findall("\n".join(LISTING_SECTION.findall(_text(file)))))
    personal = [*_personal(place, folder).values(), f"{STORE}/any"]
    samples = [f"{path}{suffix}" for path in personal for suffix in ("", ".json", ".md")]
    for pattern in re.findall(r"""["']([^"'\n]+)["']""", listed):
        reach = _spec([re.sub(r"^(\.$|\./)?", "/", pattern).rstrip("/") or "*"])
        if any(map(reach.match_file, samples)):
            advice = f'In pyproject.toml, make the included pattern "{pattern}" narrower.'
            yield Gap(place.from_root(file), "the sdist", advice=advice)


def _npm(place: Place, folder: Path) -> Iterator[Gap]:
    """npm reads an ignore file in each folder. Only a `.claude/` one of the user's can fail it."""
    try:
        package = read_object(str(folder / "package.json"))
    except (OSError, MemError):
        return
    own = _npm_ignore_file(place.root / ".claude")
    if not own.exists():
        return  # Ours is about to be written.
    inside = {path: place.root.relative_to(folder).joinpath(path).as_posix() for path in FILES}
    hidden = _spec(_text(own).splitlines())
    exposed = {p: at for p, at in inside.items() if not hidden.match_file(Path(p).name)}
    if isinstance(package.get("files"), list):
        # With this list, npm passes over the ignore file beside it.
        names = (re.sub(r"^\./", "", str(name)) for name in package["files"])
        packed = _spec("*" if name in ("", ".") else name for name in names)
        lines = [f"/{Path(path).name}" for path, at in exposed.items() if packed.match_file(at)]
        yield Gap(place.from_root(own), "the npm package", lines)
    else:
        file = _npm_ignore_file(folder)
        yield Gap(
            place.from_root(file), "the npm package", _unmatched(exposed, _text(file).splitlines())
        )


def _npm_ignore_file(folder: Path) -> Path:
    return folder / (".npmignore" if (folder / ".npmignore").exists() else ".gitignore")


def _docker(place: Place, folder: Path) -> Iterator[Gap]:
    """A Dockerfile's own ignore file replaces the folder's, and so does Podman's."""
    found = _docker_files(folder)
    files = [file for file in found if file.name.endswith(".dockerignore")]
    files += filter(Path.is_file, [folder / ".containerignore"])
    # A Dockerfile further down is mostly built from the top, or from the project's root.
    is_context = folder in (place.root, place.top) or any(file.parent == folder for file in found)
    if (found and is_context) or (folder / ".dockerignore").is_file():
        files.append(folder / ".dockerignore")
    for file in files:
        # Unlike git's, Docker's patterns all start at the top.
        stripped = (line.strip() for line in _text(file).splitlines())
        patterns = [re.sub(r"^(!?)(\./|/)?", r"\1/", line) for line in stripped if line]
        lines = _unmatched(_personal(place, folder), patterns)
        if folder == place.top and not _spec(patterns).match_file(f"{STORE}/any"):
            lines.append(STORE)
        yield Gap(place.from_root(file), "Docker images", lines)


def _docker_files(folder: Path) -> list[Path]:
    names = (*DOCKER_FILES, "?*.dockerignore")
    patterns = [f":(glob)**/{name}" for name in names]
    patterns += [f":(exclude,glob)**/{name}/**" for name in (".devcontainer", "node_modules")]
    listed = ask(folder, "ls-files", "-zco", "--exclude-standard", "--", *patterns)
    if listed is None:  # Without git's list, a deep search could take long.
        return [file for name in names for at in ("", "*/") for file in folder.glob(at + name)]
    return [folder / path for path in listed.split("\0") if path]


def _personal(place: Place, folder: Path) -> dict[str, str]:
    """Each personal path, with a file there as a tool in `folder` names it."""
    prefix = place.root.relative_to(folder)
    return {
        path: (prefix / path / ("any" if path in FOLDERS else "")).as_posix()
        for path in (*FOLDERS, *FILES)
    }


def _unmatched(personal: dict[str, str], patterns: list[str]) -> list[str]:
    """With `**/`, a line also covers other packages, and worktrees inside the repository."""
    ignored = _spec(patterns)
    return [f"**/{path}" for path, sample in personal.items() if not ignored.match_file(sample)]


def _spec(lines: Iterable[str]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _text(file: Path) -> str:
    return read_text(str(file), errors="replace").lstrip("\ufeff") if os.path.isfile(file) else ""
