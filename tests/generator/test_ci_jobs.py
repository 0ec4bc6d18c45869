"""A rendered CI job works, or the user is told what it lacks."""

import sys

import pytest
import yaml

import drafts
from memsetup.install import ci_job
from repos import memsetup, run

GITHUB, GITLAB = ".github/workflows/memsetup.yml", ".gitlab/memsetup.yml"


def pull_request(make_repo, service, tmp_path):
    """A runner's clone of a change that deletes a record's file; and that record's id."""
    repo = make_repo("full", ci=service)
    repo.write("billing.py", "")
    record = drafts.create(repo, related_files=["billing.py"])
    repo.commit()
    clone = repo.clone(tmp_path / "runner")
    clone.git("switch", "-qc", "change")
    clone.git("rm", "-q", "billing.py")
    clone.commit()
    return clone, record


def run_job(repo, commands, variables):
    """Its commands after the installation."""
    install, *rest = commands
    assert install == 'python -m pip install "$MEMSETUP_SOURCE"'
    script = "\n".join([f'memsetup() {{ "{sys.executable}" -m memsetup "$@"; }}', *rest])
    return run("sh", "-ec", script, cwd=repo.root, env=variables).stdout


def test_the_github_job_annotates_a_pull_request(make_repo, tmp_path, outside_program):
    repo, record = pull_request(make_repo, "github", tmp_path)
    run(outside_program("actionlint"), GITHUB, cwd=repo.root)
    job = yaml.safe_load(repo.read(GITHUB))["jobs"]["check"]
    assert job["steps"][0]["with"] == {"fetch-depth": 0}
    commands = [step["run"] for step in job["steps"] if "run" in step]
    said = run_job(repo, commands, {**job["env"], "GITHUB_BASE_REF": "main"})
    assert [line for line in said.splitlines() if "memory-stale" in line and record in line]
    assert "memory-stale" not in run_job(repo, commands, {**job["env"], "GITHUB_BASE_REF": ""})


def test_the_gitlab_job_reports_on_a_merge_request(make_repo, tmp_path):
    repo, record = pull_request(make_repo, "gitlab", tmp_path)
    job = yaml.safe_load(repo.read(GITLAB))["memsetup-check"]
    assert job["variables"]["GIT_DEPTH"] == "0"
    base = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": repo.git("rev-parse", "main")}
    assert record in run_job(repo, job["script"], {**job["variables"], **base})
    in_branch_pipeline = {"CI_OPEN_MERGE_REQUESTS": "shop!1", "CI_DEFAULT_BRANCH": "main"}
    assert record in run_job(repo, job["script"], {**job["variables"], **in_branch_pipeline})
    assert job["stage"] == ".post" and "merge_request_event" in job["rules"][0]["if"]
    report = repo.json(job["artifacts"]["reports"]["codequality"])
    assert "memory-stale" in [finding["check_name"] for finding in report]


def test_init_and_check_say_that_a_local_source_cannot_work(empty_repo, template):
    cause = "installs memsetup from a folder on one machine"
    assert (
        cause in memsetup("init", empty_repo.root, "--template", template, "-d", "ci=github").stdout
    )
    assert cause in memsetup("check", "--strict", empty_repo.root, status=1).stdout


@pytest.mark.parametrize(
    ("source", "files", "cause"),
    [
        ("https://x.invalid/a", {}, ""),
        ("../memsetup", {}, "a folder on one machine"),
        ("ssh://git@x.invalid/a", {}, "has no key"),
        ("https://x.invalid/a", {".gitlab-ci.yml": "test: {}"}, "include: [{local: .gitlab/"),
        ("https://x.invalid/a", {".gitlab-ci.yml": f"include: {GITLAB}"}, "`stage: test`"),
        ("https://x.invalid/a", {".gitignore": ".gitlab/"}, "ignores the CI job"),
        ("https://x.invalid/a", {".gitignore": ".claude/"}, "ignores the set-up"),
    ],
)
def test_what_keeps_a_job_from_working_is_named(make_repo, template, source, files, cause):
    repo = make_repo("full", ci="gitlab")
    repo.git("rm", "-rq", "--cached", ".")
    repo.replace(GITLAB, template.as_uri(), source)
    for path, content in {
        ".gitlab-ci.yml": f"include: {GITLAB}\nbuild: {{script: make}}",
        **files,
    }.items():
        repo.write(path, content)
    messages = [message for _, message in ci_job.faults(repo.root)]
    assert [cause in message for message in messages] == [True] * bool(cause)
