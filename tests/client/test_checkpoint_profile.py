"""Each command's whole flow through the real client, with no permission prompt."""

import pytest

import drafts
from memsetup.harness import Call, Say
from steps import agent, bash, drafted, in_turn, with_draft


@pytest.fixture(params=["", "docs/deep"], ids=["root", "subfolder"])
def place(request, make_repo):
    repo = make_repo("checkpoint", folder="My Docs/it's [é]")
    (repo / request.param).mkdir(parents=True, exist_ok=True)
    return repo, repo / request.param


def test_a_checkpoint_is_seen_after_compaction_and_in_a_new_session(place, client):
    repo, start = place
    save = [*drafted("checkpoint", drafts.checkpoint()), with_draft("mem checkpoint save PATH")]
    run = client.run(start, ["/checkpoint cart", "/compact", "Go on"], save)
    assert run.denials == []
    [compaction] = [request for request in run.requests if request.kind == "compaction"]
    assert "Keep in the summary" in compaction.text
    assert run.main[-1].text.count("- Next: Write the totals view") == 1

    script = [bash("mem checkpoint resume"), Say("Ok"), bash("mem checkpoint list")]
    tomorrow = client.run(start, ["/checkpoint resume", "/checkpoint list"], script)
    assert tomorrow.denials == []
    for fact in ("- Task: Rewrite the cart", "- Branch: main", "on SessionEnd"):
        assert fact in tomorrow.main[0].text
    assert "Keep prices in cents" in tomorrow.main[1].latest
    assert "-cart (main" in tomorrow.main[-1].latest
    assert (repo.status(), repo.errors()) == ("", "")


def test_summarize_synthesize_and_recall(place, client):
    repo, start = place
    script = [Say("Noted"), *drafted("summary", drafts.summary()), Say("Good?")]
    first = client.run(
        start, ["Use cents", "/summarize", "Yes"], [*script, with_draft("mem summary save PATH")]
    )
    assert f"ID is {first.session_id}" in first.main[1].latest
    summary = repo / f"_memory/conversations/{first.session_id}.md"
    assert "Cents, because floats round." in summary.read_text()

    themes = {"themes": [{"title": "Money", "points": ["Cents."]}], "covers": [first.session_id]}
    synthesizer = in_turn(
        bash("mem synthesis status"),
        Call("Read", {"file_path": str(summary)}),
        *drafted("synthesis", themes),
        with_draft("mem synthesis save PATH"),
        Say("Added Money"),
    )
    prompts = ["/synthesize", "/recall", "/prime", "/prime-suggest it's the `cart`"]
    second = client.run(start, prompts, [agent("synthesize", "Go")], subagent=synthesizer)
    assert first.denials == second.denials == []
    assert "Cart rewrite" in second.main[0].text
    recall, prime, suggest = second.main[-3:]
    assert "## Money\n\n- Cents." in recall.latest
    assert "Latest commits" in prime.latest
    assert "it's the `cart`" in suggest.latest


def test_the_summarize_agent_reads_an_earlier_session(place, client):
    repo, start = place
    earlier = client.run(start, f"Teapots cost cents. export TOKEN={drafts.TOKEN}").session_id
    summarizer = in_turn(
        bash(f"mem transcript {earlier}"), *drafted("summary", drafts.summary()), Say("Drafted")
    )
    run = client.run(
        start, f"/summarize {earlier}", [agent("summarize", earlier)], subagent=summarizer
    )
    transcript = [request for request in run.requests if request.kind == "subagent"][1].latest
    assert run.denials == []
    assert "USER: Teapots cost cents. export TOKEN=[masked]" in transcript
    assert "CORE rules" not in transcript
    assert not (repo / "_memory/conversations").exists()


def test_work_calls_bring_a_suggestion(make_repo, client):
    repo = make_repo("checkpoint")
    repo.configure({"checkpoints": {"suggest_after": 2}})
    run = client.run(repo.root, "Work", [bash("true"), bash("true"), *[bash("sleep 1")] * 3])
    assert run.main[-1].text.count("work calls since the last checkpoint") == 1


def test_the_next_session_goes_on_after_a_compaction_and_can_look_things_up(make_repo, client):
    repo = make_repo("checkpoint")
    repo.git("switch", "-qc", "export")
    prompts = ["Add an export command. Skip aliases.", "/compact", "we'll do the tests tomorrow"]
    script = [bash("ls"), Say("I dropped UNION ALL, as it is slow."), Say("Fine.")]
    first = client.run(repo.root, prompts, script, attended=True)
    second = client.run(repo.root, "continue", [bash("mem sessions union all")], attended=True)
    for fact in ("- Limits stated: Skip aliases.", "the tests tomorrow", "- Compaction's summary:"):
        assert fact in second.main[0].text
    assert f"{first.session_id}): Add an export command." in second.main[1].latest
    assert (second.denials, repo.errors()) == ([], "")
