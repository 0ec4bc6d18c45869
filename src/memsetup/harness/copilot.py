"""GitHub Copilot CLI under test. With a model of one's own, it needs no account."""

from pathlib import Path
from typing import Any

from memsetup.harness.agent import SERVER, OneShotAgent
from memsetup.harness.replies import Call
from memsetup.harness.wires import ChatCompletions

CONFIG = ".copilot/config.json"


class Copilot(OneShotAgent):
    name, title, wire = "copilot", "Copilot CLI", ChatCompletions()

    def missing_trust(self, root: Path) -> list[str]:
        trusted = self.stored(CONFIG).get("trustedFolders", [])
        is_trusted = any(str(each) in trusted for each in (root, *root.parents))
        step = "Start `copilot` in the project, and trust the folder for future sessions."
        return [] if is_trusted else [step]

    def prepare(self, root: Path, url: str, trusted: bool) -> dict[str, str]:
        self.put(CONFIG, {"trustedFolders": [str(root)] if trusted else []})
        return {
            **self.environment(url),
            # It unpacks itself on its first start. Homes side by side share that work.
            "XDG_CACHE_HOME": str(self.home.parent / "copilot-cache"),
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "scripted",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
        }

    def arguments(self, prompt: str, resume: bool) -> list[str]:
        return [*(["--continue"] if resume else []), "-p", prompt]

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run it"})

    def read(self, path: Path) -> Call:
        return Call("view", {"path": str(path)})

    def write(self, path: Path, text: str) -> Call:
        return Call("create", {"path": str(path), "file_text": text})

    def memory_tool(self, tool: str, arguments: dict[str, Any]) -> Call:
        return Call(f"{SERVER}-{tool}", arguments)
