"""What every client under test offers, so that one script drives any of them."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from memhooks.api import git_root
from memsetup.harness.model import ScriptedModel, Wire, serve
from memsetup.harness.process import complete
from memsetup.harness.replies import Call, Step
from memsetup.harness.request import Request

DEFAULT_REPLY = "Done. [✓ rules]"
# The name under which `mem serve` is registered.
SERVER = "memsetup"


@dataclass(frozen=True)
class Conversation:
    """What one process of a client sent to the model."""

    requests: list[Request] = field(repr=False)

    @property
    def main(self) -> list[Request]:
        """The main conversation's requests."""
        return [request for request in self.requests if request.kind == "main"]


@dataclass(frozen=True)
class Agent:
    """The client at `binary`, with the scratch folder `home` as its HOME."""

    binary: Path
    home: Path

    # Its name in the catalogue, which is also its command, and its name for people.
    name: ClassVar[str]
    title: ClassVar[str]

    @classmethod
    def find(cls) -> Path | None:
        """The user's own copy of the client."""
        found = shutil.which(cls.name)
        return Path(found) if found else None

    def missing_trust(self, root: Path) -> list[str]:
        """What a person must still do before the client runs a project's hooks.

        This alone may be asked with the user's real home: it only reads.
        """
        raise NotImplementedError

    def run(
        self,
        cwd: Path,
        prompt: str,
        script: Iterable[Step] = (),
        *,
        resume: bool = False,
        attended: bool = False,
        env: Mapping[str, str] | None = None,
        trusted: bool = True,
        timeout: float = 60,
    ) -> Conversation:
        """Send one prompt. With `trusted`, the documented trust steps have been taken."""
        raise NotImplementedError

    def shell(self, command: str) -> Call:
        raise NotImplementedError

    def read(self, path: Path) -> Call:
        raise NotImplementedError

    def write(self, path: Path, text: str) -> Call:
        raise NotImplementedError

    def memory_tool(self, tool: str, arguments: dict[str, Any]) -> Call:
        """A call of one of `mem serve`'s tools."""
        raise NotImplementedError

    def stored(self, name: str) -> dict[str, Any]:
        """One of the client's JSON files in the home folder; empty if it cannot be read."""
        try:
            lines = (self.home / name).read_text("utf-8-sig").splitlines()
            content = json.loads("\n".join(x for x in lines if not x.lstrip().startswith("//")))
        except (OSError, ValueError):
            return {}
        return content if isinstance(content, dict) else {}


class OneShotAgent(Agent):
    """A client that takes its prompt as an argument, and exits after the turn."""

    wire: ClassVar[Wire]

    def run(
        self,
        cwd: Path,
        prompt: str,
        script: Iterable[Step] = (),
        *,
        resume: bool = False,
        attended: bool = False,
        env: Mapping[str, str] | None = None,
        trusted: bool = True,
        timeout: float = 120,
    ) -> Conversation:
        model = ScriptedModel(script, None, DEFAULT_REPLY)
        with serve(model, self.wire) as url:
            environment = {
                **({"MEMSETUP_ATTENDED": "1"} if attended else {}),
                **(env or {}),
                **self.prepare(project_root(cwd), url, trusted),
                "PWD": str(cwd),
            }
            command = [str(self.binary), *self.arguments(prompt, resume)]
            complete(self.title, command, cwd, environment, timeout)
        return Conversation(model.requests)

    def prepare(self, root: Path, url: str, trusted: bool) -> dict[str, str]:
        """Write the user's own settings for a model at `url`, and return the environment."""
        raise NotImplementedError

    def arguments(self, prompt: str, resume: bool) -> list[str]:
        raise NotImplementedError

    def environment(self, url: str) -> dict[str, str]:
        """Nothing of the caller's but PATH. A call to any other host ends at our own server."""
        return {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "HTTPS_PROXY": url,
            "NO_PROXY": "127.0.0.1,localhost",
        }

    def put(self, name: str, content: str | dict[str, Any]) -> None:
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


def project_root(folder: Path) -> Path:
    """The folder that a person is asked to trust."""
    return Path(git_root(str(folder.resolve())) or folder.resolve())
