"""Where the CI job belongs, and what keeps it from working."""

import re
from pathlib import Path

from memhooks.api import MemError, files
from memsetup.catalog import LAUNCHER, Catalog
from memsetup.git import ignored
from memsetup.install.installation import MANIFEST, find_installation
from memsetup.install.place import Place

SOURCE_LINE = re.compile(r"""MEMSETUP_SOURCE:\s*["']?git\+(?:(\w+)://)?""")
GITLAB_PIPELINE = ".gitlab-ci.yml"
SIGN_OF_A_JOB = re.compile(r"\b(script|trigger|extends|stage|component)\s*:|\.ya?ml\b")


def located(place: Place, catalog: Catalog, path: str, package: str) -> str:
    """Where a file of the template lies. A package's job is at the git root, named after it."""
    if not package or path not in catalog.data["ci_jobs"].values():
        return path
    name = re.sub(r"[^\w.-]", "_", package.replace("/", "--"))
    return place.from_root(place.top / f"{path.removesuffix('.yml')}-{name}.yml")


def recorded_hash(root: Path) -> str | None:
    """That of a job at the git root, which the manifest keeps apart from the project's files."""
    try:
        return files.read_object(str(root / MANIFEST)).get("job_at_git_root")
    except (OSError, MemError):
        return None


def faults(root: Path) -> list[tuple[str, str]]:
    """Each reason why the job cannot work, with the job's path from the root."""
    installed = find_installation(root)
    if not installed or installed.answers.get("ci", "none") == "none":
        return []
    place, catalog, service = Place(root), Catalog(), str(installed.answers["ci"])
    name = catalog.data["ci_jobs"].get(service)
    job = located(place, catalog, name or "", installed.package)
    if name not in installed.managed_files or not (root / job).is_file():
        return []
    text = files.read_text(str(root / job), errors="replace")
    messages = [_source_fault(text)]
    if service == "github" and place.package and not installed.package:
        messages.append(
            "GitHub runs only the workflows at the git root, so this CI job never runs. "
            "`memsetup update` moves it there."
        )
    if ignored(root, [job]):
        messages.append("Git ignores the CI job, so it never runs. Add it with `git add -f`.")
    elif ignored(root, [LAUNCHER]):
        messages.append(
            "Git ignores the set-up in .claude/, so the CI job finds none and fails. "
            "Commit that folder, or drop the job with `memsetup update -d ci=none`."
        )
    if service == "gitlab":
        messages.append(_pipeline_fault(place.top / GITLAB_PIPELINE, place.from_top(job)))
    return [(job, message) for message in messages if message]


def _source_fault(job: str) -> str:
    found = SOURCE_LINE.search(job)
    cure = "run `memsetup update --template URL` with an https address that CI can reach."
    if found and found[1] in ("file", None):
        return (
            "The CI job installs memsetup from a folder on one machine, so it will fail. "
            f"Push that repository somewhere, then {cure}"
        )
    has_key = re.search(r"(?i)ssh.?(key|agent|private|add)|insteadof", job)
    if found and found[1] == "ssh" and not has_key:
        return f"The CI job installs memsetup over SSH, and has no key. Give it one, or {cure}"
    return ""


def _pipeline_fault(pipeline: Path, job: str) -> str:
    text = files.read_text(str(pipeline), errors="replace") if pipeline.is_file() else ""
    if job not in text and ".gitlab/*" not in text:
        return f"The CI job runs only once {GITLAB_PIPELINE} has `include: [{{local: {job}}}]`."
    if not SIGN_OF_A_JOB.search(text.replace(job, "")):
        return (
            "GitLab starts no pipeline for the stage `.post` alone. "
            f"Give the CI job `stage: test` in {GITLAB_PIPELINE}, or add a job of your own."
        )
    return ""
