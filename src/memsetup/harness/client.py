"""Run the real Claude Code against a scripted model: no account, no network, no tokens."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memsetup.harness.agent import DEFAULT_REPLY, SERVER, Agent, Conversation
from memsetup.harness.model import ScriptedModel, serve
from memsetup.harness.process import Event, converse
from memsetup.harness.replies import Call, Step
from memsetup.harness.request import Request

_STREAM_JSON = ["-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"]


@dataclass(frozen=True)
class Run(Conversation):
    """With what Claude Code printed."""

    events: list[Event] = field(repr=False)

    @property
    def result(self) -> str:
        """The final text, which a script that calls `claude -p` reads."""
        return str(self._results[-1].get("result", ""))

    @property
    def session_id(self) -> str:
        return str(self._results[-1]["session_id"])

    @property
    def denials(self) -> list[dict[str, Any]]:
        """The tool calls that a hook refused, or that a person would have had to approve."""
        denials = (denial for result in self._results for denial in result["permission_denials"])
        return list({denial["tool_use_id"]: denial for denial in denials}.values())

    @property
    def _results(self) -> list[Event]:
        return [event for event in self.events if event["type"] == "result"]


class Client(Agent):
    name, title = "claude", "Claude Code"

    def missing_trust(self, root: Path) -> list[str]:
        projects = self.stored(".claude.json").get("projects", {})
        answers = (projects.get(each.as_posix(), {}) for each in (root, *root.parents))
        is_trusted = any(answer.get("hasTrustDialogAccepted") for answer in answers)
        return [] if is_trusted else ["Start `claude` in the project, and trust the folder."]

    def run(
        self,
        cwd: Path,
        prompt: str | Sequence[str],
        script: Iterable[Step] = (),
        *,
        subagent: Callable[[Request], Step] | None = None,
        resume: bool = False,
        attended: bool = False,
        env: Mapping[str, str] | None = None,
        args: Sequence[str] = (),
        default_reply: str = DEFAULT_REPLY,
        trusted: bool = True,
        timeout: float = 60,
    ) -> Run:
        """Send one prompt, or several in turn, to one process of the client.

        The main conversation's requests take `script`'s steps in order, then `default_reply`.
        `subagent` answers the subagents' requests and learning's, possibly in several threads.
        An exception in a step is raised here; a failure of the client raises `HostError`.

        The Agent tool returns at once and works in the background, unless its input has
        `"run_in_background": False`.
        """
        self._set_trust(cwd, trusted)
        prompts = [prompt] if isinstance(prompt, str) else prompt
        command = [str(self.binary), *_STREAM_JSON, *(["--continue"] if resume else []), *args]
        model = ScriptedModel(script, subagent, default_reply)
        with serve(model) as url:
            environment = {
                "PATH": os.environ.get("PATH", os.defpath),
                **({"MEMSETUP_ATTENDED": "1"} if attended else {}),
                **(env or {}),
                "HOME": str(self.home),
                "ANTHROPIC_API_KEY": "dummy",
                "ANTHROPIC_BASE_URL": url,
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                "DISABLE_AUTOUPDATER": "1",
            }
            events = converse(command, prompts, cwd, environment, timeout)
        return Run(model.requests, events)

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command})

    def read(self, path: Path) -> Call:
        return Call("Read", {"file_path": str(path)})

    def write(self, path: Path, text: str) -> Call:
        return Call("Write", {"file_path": str(path), "content": text})

    def memory_tool(self, tool: str, arguments: dict[str, Any]) -> Call:
        return Call(f"mcp__{SERVER}__{tool}", arguments)

    def _set_trust(self, cwd: Path, trusted: bool) -> None:
        self.home.mkdir(parents=True, exist_ok=True)
        path = self.home / ".claude.json"
        state = json.loads(path.read_bytes()) if path.exists() else {}
        state["hasCompletedOnboarding"] = True
        # In a subfolder, the client looks the answer up under the repository's root.
        cwd = cwd.resolve()
        roots = [folder for folder in cwd.parents if (folder / ".git").exists()]
        for folder in [cwd, *roots[:1]]:
            project = state.setdefault("projects", {}).setdefault(folder.as_posix(), {})
            project["hasTrustDialogAccepted"] = trusted
        path.write_text(json.dumps(state), encoding="utf-8")
