"""Count what saving a fact costs, in the real client: python benchmarks/triage.py

A scripted model follows the prompts as they are written. Characters are those of each request's
system prompt and messages, without the tools' definitions.
"""

from __future__ import annotations

import json
import re
import shutil
import tempfile
from pathlib import Path

from common import CHECKOUT, rendered
from memsetup.harness import Call, Client, Request, Say, Step

CLIENTS = sorted(CHECKOUT.glob("tests/node/node_modules/@anthropic-ai/claude-code-*/claude"))
FACT = "The carrier's API is limited to 100 labels a minute."
DONE = Say("Done. [✓ rules]")
DRAFT = {
    "category": "constraint",
    "title": "The carrier allows 100 labels a minute",
    "tags": ["shipping"],
    "content": {
        "kind": "limitation",
        "rule": FACT,
        "impact": ["Not stated."],
        "severity": "medium",
        "active": True,
    },
}


def found(pattern: str, request: Request) -> str:
    return re.findall(pattern, request.text)[-1]


def shell(command: str) -> Call:
    return Call("Bash", {"command": command})


def write(path: str) -> Call:
    return Call("Write", {"file_path": path, "content": json.dumps(DRAFT)})


def save(request: Request) -> Step:
    path = found(r"(?:a draft to|write JSON to:) (.+\.json)", request)
    return [write(path), shell(f"mem create {Path(path).name} --unless-similar")]


def start(role: str) -> Step:
    def step(request: Request) -> Call:
        prompt = f"{role}: " + found(r'"context_file": "(.+?)"', request)
        given = {"subagent_type": f"memory-{role}", "description": role, "prompt": prompt}
        return Call("Agent", {**given, "run_in_background": False})

    return step


def subagent(request: Request) -> Step:
    role, path = re.findall(r"(drafter|verifier): (\S+\.md)", request.text)[0]
    turns = sum(message["role"] == "assistant" for message in request.body["messages"])
    if not turns:
        return Call("Read", {"file_path": path})
    draft = found(r"Draft path: (\S+)", request)
    drafter = [write(draft), shell(f"mem candidates {draft}"), Say(f"CREATE {draft}")]
    verifier = [Call("Read", {"file_path": draft}), Say("PASS")]
    return (drafter if role == "drafter" else verifier)[turns - 1]


def measure(name: str, root: Path, prompt: str, script: list[Step], pipeline: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        repo = Path(shutil.copytree(root, Path(scratch, "project")))
        config = json.dumps({"triage": {"pipeline": pipeline}})
        (repo / ".claude/memory-config.json").write_text(config)
        client = Client(CLIENTS[0], Path(scratch, "home"))
        run = client.run(repo, prompt, script, subagent=subagent, attended=True)
        assert len(list(repo.glob("_memory/constraints/*.json"))) == 1, f"{name}: nothing was saved"
    calls = [request for request in run.requests if request.kind in ("main", "subagent")]
    extra = calls if prompt.startswith("/") else calls[1:]  # The first one answers the user.
    print(f"{name:42} {len(extra):2} calls  {sum(len(each.text) for each in extra):7,} characters")


def main() -> None:
    if not CLIENTS:
        raise SystemExit("Claude Code is not installed here. Run `bin/test tests/client` first.")
    by_agents = [
        Call("Skill", {"skill": "memory-management"}),
        start("drafter"),
        start("verifier"),
        lambda request: shell("mem create " + found(r"CREATE (\S+\.json)", request)),
    ]
    # An interactive client gets one line at first, and runs this for the rest.
    fetch = shell("mem triage")
    with rendered(profile="full") as root:
        measure("triage, one fact", root, FACT, [DONE, save, DONE], "several")
        measure("triage, one fact, with `mem triage`", root, FACT, [DONE, fetch, save], "several")
        measure("triage, by the agents", root, FACT, [DONE, *by_agents, DONE], "always")
        measure("/remember", root, f"/remember {FACT}", [save, DONE], "several")


if __name__ == "__main__":
    main()
