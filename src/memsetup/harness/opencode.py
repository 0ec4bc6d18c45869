"""OpenCode under test."""

from pathlib import Path
from typing import Any

from memsetup.harness.agent import SERVER, OneShotAgent
from memsetup.harness.replies import Call
from memsetup.harness.wires import ChatCompletions


class OpenCode(OneShotAgent):
    name, title, wire = "opencode", "OpenCode", ChatCompletions()

    def missing_trust(self, root: Path) -> list[str]:
        return []  # It runs a project's plugins unasked.

    def prepare(self, root: Path, url: str, trusted: bool) -> dict[str, str]:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
            "models": {"scripted": {"limit": {"context": 200_000, "output": 8000}}},
        }
        config = {"model": "local/scripted", "provider": {"local": provider}, "share": "disabled"}
        self.put(".config/opencode/opencode.json", {**config, "enabled_providers": ["local"]})
        return {
            **self.environment(url),
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "npm_config_offline": "true",
        }

    def arguments(self, prompt: str, resume: bool) -> list[str]:
        session = ["--continue"] if resume else ["--title", "Test"]
        if prompt.startswith("/"):
            command, _, prompt = prompt[1:].partition(" ")
            session += ["--command", command]
        # Word by word, as it puts quotes around an argument that has spaces.
        return ["run", *session, "--", *prompt.split(" ")]

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run it"})

    def read(self, path: Path) -> Call:
        return Call("read", {"filePath": str(path)})

    def write(self, path: Path, text: str) -> Call:
        return Call("write", {"filePath": str(path), "content": text})

    def memory_tool(self, tool: str, arguments: dict[str, Any]) -> Call:
        return Call(f"{SERVER}_{tool}", arguments)
