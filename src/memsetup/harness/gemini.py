"""Gemini CLI under test."""

from pathlib import Path
from typing import Any

from memsetup.harness.agent import SERVER, OneShotAgent
from memsetup.harness.replies import Call
from memsetup.harness.wires import GenerateContent

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
# What a person's "always allow" stores, at the first `mem` in the shell.
APPROVAL = """[[rule]]
toolName = "run_shell_command"
commandPrefix = "sh .claude/hooks/mem --agent"
decision = "allow"
priority = 100
"""
TRUSTED_FOLDERS = ".gemini/trustedFolders.json"


class Gemini(OneShotAgent):
    name, title, wire = "gemini", "Gemini CLI", GenerateContent()

    def missing_trust(self, root: Path) -> list[str]:
        rules = {
            Path(folder).parent if level == "TRUST_PARENT" else Path(folder): level
            for folder, level in self.stored(TRUSTED_FOLDERS).items()
        }
        nearest = next((rules[each] for each in (root, *root.parents) if each in rules), None)
        is_trusted = nearest in ("TRUST_FOLDER", "TRUST_PARENT")
        return [] if is_trusted else ["Start `gemini` in the project's root, and trust the folder."]

    def prepare(self, root: Path, url: str, trusted: bool) -> dict[str, str]:
        self.put(".gemini/settings.json", SETTINGS)
        self.put(".gemini/policies/mem.toml", APPROVAL)
        self.put(TRUSTED_FOLDERS, {str(root): "TRUST_FOLDER"} if trusted else {})
        return {
            **self.environment(url),
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_NO_RELAUNCH": "1",
        }

    def arguments(self, prompt: str, resume: bool) -> list[str]:
        # A named model keeps the client from asking the model which model to use.
        model = ["-m", "gemini-2.5-pro"]
        # Headless, it would hide its tools for writing files, and the guard could not be tried.
        edits = ["--approval-mode", "auto_edit"]
        return [*model, *edits, *(["--resume", "latest"] if resume else []), "-p", prompt]

    def shell(self, command: str) -> Call:
        return Call("run_shell_command", {"command": command})

    def read(self, path: Path) -> Call:
        return Call("read_file", {"file_path": str(path)})

    def write(self, path: Path, text: str) -> Call:
        return Call("write_file", {"file_path": str(path), "content": text})

    def memory_tool(self, tool: str, arguments: dict[str, Any]) -> Call:
        return Call(f"mcp_{SERVER}_{tool}", arguments)
