"""The plugin in the real client, with no allow rule anywhere."""

import json
import re
from pathlib import Path

import pytest

from memsetup.harness import Call, Say
from repos import SIGNAL
from steps import bash

DECISION = {
    "category": "decision",
    "title": "Use PostgreSQL for the orders database",
    "tags": ["postgresql", "orders", "database"],
    "content": {
        "status": "accepted",
        "context": "Orders need transactions.",
        "decision": "Use PostgreSQL for orders.",
        "rationale": ["It has transactions."],
    },
}


def draft_path(request):
    return re.findall(r"/\S+/drafts/\S+\.json", request.text)[-1]


def write(draft):
    return lambda request: Call(
        "Write", {"file_path": draft_path(request), "content": json.dumps(draft)}
    )


def drafted(kind, draft, command):
    return [
        bash(f"mem draft {kind}"),
        write(draft),
        lambda request: bash(f"mem {command} {draft_path(request)}"),
    ]


def test_the_rules_arrive_and_a_lost_signal_is_recovered(client, plugin, tagged_repo):
    run = client.run(tagged_repo.root, "Hello", [Say("Hi.")], args=plugin.args, attended=True)
    first, second = run.main
    assert first.text.count("whole cents") == 2  # From the start, and with the prompt.
    assert "lacked the memory signal" in second.latest
    assert "Never edit the ledger." in second.latest
    assert "whole cents" in second.latest
    assert tagged_repo.status() == ""


def test_rules_that_are_too_long_to_repeat_can_be_read(client, plugin, tagged_repo):
    rules = Call("Read", {"file_path": str(plugin.root / "rules/memsetup-core.md")})
    run = client.run(tagged_repo.root, "Hello", [rules], args=plugin.args)
    assert run.denials == []
    assert "whole cents" in run.main[-1].latest


@pytest.mark.parametrize("start", ["", "src/cart"])
def test_a_checkpoint_reaches_the_next_session(client, plugin, configured_repo, start):
    draft = {"task": "Split the cart's tax code", "next_steps": ["Move the rates"]}
    script = drafted("checkpoint", draft, "checkpoint save")
    run = client.run(configured_repo / start, "/memsetup:checkpoint", script, args=plugin.args)
    assert "mem draft checkpoint" in run.main[0].latest
    assert run.denials == []
    later = client.run(configured_repo / start, "Go on", args=plugin.args)
    assert draft["task"] in later.main[0].text
    assert (configured_repo.errors(), configured_repo.status()) == ("", "")


def test_what_is_remembered_is_recalled(client, plugin, configured_repo):
    script = drafted("decision", DECISION, "create")
    run = client.run(configured_repo.root, "/memsetup:remember orders", script, args=plugin.args)
    assert run.denials == []
    prompts = ["Which database do we use for orders, PostgreSQL?", "/memsetup:recall"]
    later = client.run(configured_repo.root, prompts, args=plugin.args)
    assert DECISION["title"] in later.main[0].text
    assert "master.md is empty" in later.main[1].latest


def test_plain_mem_needs_no_approval_but_a_chain_does(client, plugin, configured_repo):
    script = [bash('mem search "orders"'), bash("mem status && touch made")]
    run = client.run(configured_repo.root, "Look", script, args=plugin.args)
    assert [denial["tool_input"]["command"] for denial in run.denials] == [
        "mem status && touch made"
    ]
    assert not (configured_repo / "made").exists()


@pytest.mark.parametrize("skill", ["memsetup:memory-management", "memory-management"])
def test_triage_saves_a_record_through_our_skill_and_agents(client, plugin, configured_repo, skill):
    configured_repo.configure({"triage.pipeline": "always"})
    paths = {}

    def start(role):
        def step(request):
            paths["context"] = re.search(r'"context_file": "(.+?)"', request.text)[1]
            paths["draft"] = re.search(r"Draft path: (\S+)", Path(paths["context"]).read_text())[1]
            agent = re.search(rf"`(\S+{role})` agent", request.text)[1]
            task = {"description": role, "prompt": paths["context"], "run_in_background": False}
            return Call("Agent", {"subagent_type": agent, **task})

        return step

    steps = iter(
        [
            lambda _: Call("Read", {"file_path": paths["context"]}),
            write(DECISION),
            lambda _: bash(f"mem candidates {paths['draft']}"),
            Say("CREATE"),
            lambda _: Call("Read", {"file_path": paths["draft"]}),
            Say("PASS"),
        ]
    )
    script = [
        Say(f"Understood: PostgreSQL for orders. {SIGNAL}"),
        Call("Skill", {"skill": skill}),
        start("drafter"),
        start("verifier"),
        lambda _: bash(f"mem create {paths['draft']}"),
    ]
    prompt = "We decided to use PostgreSQL instead of MongoDB for orders, because of transactions."
    run = client.run(
        configured_repo.root,
        prompt,
        script,
        subagent=lambda _: next(steps),
        args=plugin.args,
        attended=True,
    )
    assert run.denials == []
    assert next(steps, None) is None
    assert len(configured_repo.files("_memory/decisions")) == 1
    assert configured_repo.errors() == ""


def test_beside_a_set_up_the_rules_come_once(client, plugin, make_repo):
    text = client.run(make_repo().root, "Hello", args=plugin.args).main[0].text
    assert text.count("This project's CORE rules") == 1
    assert "whole cents" not in text
