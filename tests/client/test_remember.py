"""The store's slash commands through the real client."""

import re

import drafts
from memsetup.harness import Say
from repos import SIGNAL
from steps import bash, draft_path, write


def test_remember_takes_two_model_calls_and_no_permission(make_repo, client):
    repo = make_repo("full")

    def write_and_save(request):
        assert '"rationale"' in request.text and "supersedes" in request.text
        path = draft_path(request)
        return [write(path, drafts.record()), bash(f'mem create "{path}" --unless-similar')]

    script = [write_and_save, Say(f"Saved. {SIGNAL}")]
    run = client.run(repo.root, f"/remember {drafts.DECISION_PROMPT}", script, attended=True)
    [record] = repo.mem_json("list")
    assert (len(run.requests), run.denials) == (2, [])
    assert record["id"] in run.requests[1].latest


def test_the_review_command_brings_a_pair_that_the_model_can_settle(make_repo, client):
    repo = make_repo("full")
    old = drafts.create(repo, title="Support Python 3.10", content={"decision": "For Ubuntu."})
    new = drafts.create(repo, "constraint", "Minimum Python is 3.11")
    script = [bash(f"mem retire {old} --by {new}"), Say(f"Done. {SIGNAL}")]
    run = client.run(repo.root, "/memory:review", script)
    assert f"It seems to contradict {new}" in run.main[0].text
    assert (run.denials, repo.mem_json("review")["contradiction"]) == ([], [])


def test_the_client_asks_before_the_model_shares_a_lesson(make_repo, client):
    repo = make_repo("full", folder="my shop")
    lesson = drafts.lesson(repo, "Never edit old migrations", "we do not touch those")

    def as_told(request):
        return bash(re.search("`(sh .*?)` for", request.latest)[1] + f" share {lesson}")

    script = [bash(f"mem share {lesson}"), as_told, Say(f"Done. {SIGNAL}")]
    run = client.run(repo.root, "/memory:review", script)
    assert 'From: "we do not touch those"' in run.main[0].text
    assert (len(run.denials), repo.status()) == (1, "")
