"""The store, triage and automation through the real client, with no permission prompt."""

import json
import re

import pytest

import drafts
from memsetup.harness import Call, Say
from repos import SIGNAL
from screen import screen
from steps import agent, bash, drafted, in_turn, with_draft, write

QUESTION = "Which database does billing use, Postgres?"


def triage_data(request):
    return json.loads(re.findall(r"<triage_data>(\{.*?)</triage_data>", request.text)[-1])


@pytest.mark.parametrize("start", ["", "docs"], ids=["root", "subfolder"])
def test_a_stated_decision_reaches_a_fresh_clone(make_repo, client, tmp_path, start):
    repo = make_repo("full")
    repo.configure({"triage": {"pipeline": "always"}})
    (repo / start).mkdir(exist_ok=True)
    files = {}

    def start_drafter(request):
        assert "**Verify.**" in request.latest
        data = triage_data(request)
        [entry] = data["categories"]
        files["context"] = entry["context_file"]
        model = data["parallel_config"]["category_models"][entry["category"]]
        return agent("memory-drafter", files["context"], model=model)

    def write_draft(request):
        files["draft"] = re.search(r"Draft path: (\S+)", request.latest)[1]
        return write(files["draft"], drafts.record())

    subagents = in_turn(
        lambda _: Call("Read", {"file_path": files["context"]}),
        write_draft,
        lambda _: bash(f"mem candidates {files['draft']}"),
        Say("CREATE"),
        lambda _: Call("Read", {"file_path": files["draft"]}),
        Say("PASS"),
    )
    script = [
        Say(f"Understood. {SIGNAL}"),
        Call("Skill", {"skill": "memory-management"}),
        start_drafter,
        agent("memory-verifier", "Check"),
        lambda _: bash(f"mem create {files['draft']}"),
    ]
    run = client.run(
        repo / start, drafts.DECISION_PROMPT, script, subagent=subagents, attended=True
    )
    helpers = [request for request in run.requests if request.kind == "subagent"]
    assert run.denials == []
    assert drafts.DECISION_PROMPT in helpers[1].latest
    assert "no record is like it" in helpers[3].latest
    assert (sorted(helpers[0].tools), helpers[4].tools) == (["Bash", "Read", "Write"], ["Read"])
    assert [record["private"] for record in repo.mem_json("list")] == [False]
    assert repo.errors() == ""

    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    assert "Billing uses Postgres." in client.run(clone.root, QUESTION).main[0].text
    assert clone.status() == ""


def save_as_asked(request):
    path = re.findall(r"Write a draft to (.+\.json)", request.text)[-1]
    command = re.findall(r"`(mem create triage-.+?)`", request.text)[-1]
    return [write(path, drafts.record()), bash(command)]


def fetch_request(request):
    return bash(re.findall(r"`(mem triage \w+)`", request.latest)[-1])


def test_one_fact_takes_three_calls_and_a_few_lines_of_the_screen(
    make_repo, client, outside_program
):
    outside_program("tmux")
    repo = make_repo("full")
    script = [
        Say(f"Understood. {SIGNAL}"),
        fetch_request,
        save_as_asked,
        Say(f"Saved it. {SIGNAL}"),
    ]
    with screen(client, repo.root, script) as terminal:
        terminal.say(drafts.DECISION_PROMPT)
        shown = "\n".join(terminal.lines_between("Understood.", "Saved it."))
    assert len([each for each in terminal.model.requests if each.kind == "main"]) == 1 + 3
    assert [record["origin"] for record in repo.mem_json("list")] == ["triage"]
    assert re.search(r'Worth keeping\? "We decided to use Postgres.*`mem triage \w+`\.\n', shown)
    assert ("triage_data" in shown, str(repo.root) in shown) == (False, False)


def test_the_drafter_runs_only_mem_even_where_the_user_allows_more(make_repo, client):
    repo = make_repo("full")
    steps = in_turn(
        bash("touch a"), bash("mem status; touch b"), bash("mem status"), Say("NOTHING")
    )
    script = [agent("memory-drafter", "Draft"), bash("touch c")]
    run = client.run(repo.root, "Go", script, subagent=steps, args=["--allowedTools", "Bash"])
    heard = [request.latest for request in run.requests if request.kind == "subagent"]
    assert ["only one plain `mem` command" in text for text in heard[1:]] == [True, True, False]
    assert "0 are personal" in heard[3]
    assert [(repo / name).exists() for name in "abc"] == [False, False, True]


def test_a_missing_signal_and_triage_make_one_continuation(make_repo, client):
    run = client.run(
        make_repo("full").root, drafts.DECISION_PROMPT, default_reply="Ok.", attended=True
    )
    assert len(run.main) == 2
    assert "Audit your last response" in run.main[1].latest
    assert triage_data(run.main[1])["categories"][0]["category"] == "decision"


def test_remember_and_the_memory_commands(make_repo, client):
    repo = make_repo("full")
    script = [
        *drafted("decision", drafts.record()),
        with_draft("mem candidates PATH"),
        with_draft("mem create PATH"),
        Say("Saved"),
        bash("mem search postgres"),
    ]
    prompts = ["/remember it's Postgres", "/memory:search postgres", "/memory:status"]
    run = client.run(
        repo.root, [*prompts, "/memory:config", "/memory:review", "/memory:save"], script
    )
    assert run.denials == []
    for output in (
        "Searched 1 memories",
        "0 are personal",
        "max_inject = 5",
        "Nothing needs a review",
    ):
        assert output in run.main[-1].text


@pytest.mark.parametrize(
    "spelling",
    [
        "{root}/_memory/decisions",
        "{root}/docs/../_memory//decisions",
        "_memory/decisions",
        "{root}/link",
    ],
)
def test_a_direct_write_is_refused(make_repo, client, spelling):
    repo = make_repo("full")
    (repo / "_memory/decisions").mkdir()
    (repo / "link").symlink_to("_memory/decisions")
    call = write(spelling.format(root=repo.root) + "/x.json", {})
    run = client.run(repo.root, "Go", [call], args=["--permission-mode", "acceptEdits"])
    assert "mem create PATH" in run.main[1].latest
    assert repo.files("_memory/decisions") == {}


def test_tasks_get_their_memories_and_leave_what_they_found(make_repo, client):
    repo = make_repo("full")
    drafts.create(repo)
    drafts.create(repo, "runbook", "Importer connection resets")
    script = [
        agent("Explore", QUESTION),
        Call("TaskCreate", {"subject": "Paint the teapots", "description": "Blue glaze"}),
        Call("TaskUpdate", {"taskId": "1", "status": "completed"}),
        bash("cat 'importer dies with ECONNRESET'"),
    ]
    outcome = Say("The ledger API is limited to ten connections, so we cannot open more than that.")
    tools = {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
    run = client.run(repo.root, "Go", script, subagent=lambda _: outcome, env=tools)
    [briefed] = [request for request in run.requests if request.kind == "subagent"]
    assert run.denials == []
    assert "Billing uses Postgres." in briefed.text
    assert "Searched 3 memories, found 0 relevant" in run.main[2].latest
    assert "Raise the proxy's idle timeout." in run.main[4].latest
    captured = json.dumps([record for record in repo.mem_json("list") if record["private"]])
    assert "ten connections" in captured
    assert "Paint the teapots" not in captured
    assert repo.errors() == ""


def test_the_whole_profile_adds_little_text(make_repo, client):
    repo = make_repo("full")
    with_us = client.run(repo.root, ["One", "Two"], attended=True).main
    own_rules = len(repo.mem("core").stdout)
    repo.git("rm", "-rq", ".claude", "_memory")
    repo.write(".claude/settings.local.json", {})
    repo.commit()
    without = client.run(repo.root, ["One", "Two"], attended=True).main
    assert 0 < len(with_us[0].text) - len(without[0].text) < 6000
    assert 0 < len(with_us[1].latest) - len(without[1].latest) < own_rules + 1500
