"""Codex CLI under test."""

import json
import os
import shlex
import subprocess
import threading
from pathlib import Path
from typing import Any

from memsetup.harness.agent import SERVER, OneShotAgent
from memsetup.harness.process import HostError, kill
from memsetup.harness.replies import Call
from memsetup.harness.wires import Responses

CONFIG = """model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "DUMMY_KEY"
request_max_retries = 0
stream_max_retries = 0
"""
TRUST_PROJECT = "Start `codex` in the project, and trust the folder."
TRUST_HOOKS = "In Codex, open /hooks and trust memsetup's hooks. It skips the others in silence."
LISTING_SECONDS = 30


class Codex(OneShotAgent):
    name, title, wire = "codex", "Codex CLI", Responses()

    def missing_trust(self, root: Path) -> list[str]:
        listed = self.hooks(root, os.environ.get("CODEX_HOME", ""))
        ours = [hook for hook in listed if "hooks/mem hook" in hook.get("command", "")]
        if not ours:  # It lists no hooks of a project that it does not trust.
            return [TRUST_PROJECT, TRUST_HOOKS]
        runs = all(hook["trustStatus"] == "trusted" and hook["enabled"] for hook in ours)
        return [] if runs else [TRUST_HOOKS]

    def prepare(self, root: Path, url: str, trusted: bool) -> dict[str, str]:
        config = CONFIG.format(url=url)
        if trusted:
            config += f'[projects.{_quoted(root)}]\ntrust_level = "trusted"\n'
            self.put(".codex/config.toml", config)
            for hook in self.hooks(root):  # What the /hooks screen stores on a yes.
                config += f"[hooks.state.{_quoted(hook['key'])}]\n"
                config += f"trusted_hash = {_quoted(hook['currentHash'])}\n"
        self.put(".codex/config.toml", config)
        # Codex cannot apply patches if its home lies in the temporary folder.
        (self.home / "tmp").mkdir(exist_ok=True)
        return {**self.environment(url), "DUMMY_KEY": "dummy", "TMPDIR": str(self.home / "tmp")}

    def arguments(self, prompt: str, resume: bool) -> list[str]:
        return ["exec", "--json", *(["resume", "--last"] if resume else []), prompt]

    def hooks(self, root: Path, config_folder: str = "") -> list[dict[str, Any]]:
        """The hooks as Codex lists them, each with its hash and whether it is trusted."""
        client = {"name": "memsetup", "version": "1"}
        messages = (
            {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(root)]}},
        )
        environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(self.home)}
        with subprocess.Popen(
            [self.binary, "-c", "features.plugins=false", "app-server"],
            cwd=root,
            env=environment | ({"CODEX_HOME": config_folder} if config_folder else {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            start_new_session=True,
        ) as server:
            assert server.stdin and server.stdout
            watchdog = threading.Timer(LISTING_SECONDS, kill, [server])
            watchdog.start()
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            answers = (json.loads(line) for line in server.stdout if line.startswith("{"))
            answer: Any = next((each for each in answers if each.get("id") == 2), {})
            watchdog.cancel()
            kill(server)
        if "result" not in answer:
            raise HostError(f"{self.title} did not list its hooks. {answer.get('error', '')}")
        return list(answer["result"]["data"][0]["hooks"])

    def shell(self, command: str) -> Call:
        return Call("exec_command", {"cmd": command, "login": False})

    def read(self, path: Path) -> Call:
        return self.shell(f"sed -n 1,200p {shlex.quote(str(path))}")

    def write(self, path: Path, text: str) -> Call:
        lines = [f"*** Add File: {path}", *(f"+{line}" for line in text.splitlines())]
        return Call(
            "apply_patch", {"patch": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}
        )

    def memory_tool(self, tool: str, arguments: dict[str, Any]) -> Call:
        return Call(f"mcp__{SERVER}.{tool}", arguments)


def _quoted(text: object) -> str:
    return json.dumps(str(text), ensure_ascii=False)
