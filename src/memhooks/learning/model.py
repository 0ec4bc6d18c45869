"""The program that answers a request: the user's own command, or the session's client."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile

from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.core.settings import PERSONAL_FILE
from memhooks.text.secrets import mask
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.hosts.headless import Headless

REQUEST_SECONDS = 600
# Codex lists its models in a megabyte.
ANSWER_LIMIT = 10_000_000


class Model:
    """Without a client, `program` is the setting `learning.command`."""

    def __init__(self, project: Project, program: list[str], client: Headless | None) -> None:
        self._project = project
        self._program = program
        self._client = client

    @property
    def title(self) -> str:
        if not self._client:
            return mask(f"your command `{' '.join(self._program)}`")
        endpoint = ", ".join(filter(None, self._client.endpoint().values()))
        return mask(f"{self._client.title}, on your account" + (endpoint and f" at {endpoint}"))

    def ask(self, request: str) -> str:
        if not self._client:
            return self._run([], {}, self._project.root, request)
        if not self._program:
            raise MemError(f"`{self._client.name}` is not installed, nor is learning.command set")
        with tempfile.TemporaryDirectory(prefix="memsetup-") as folder:
            try:
                arguments, variables = self._client.prepare(
                    folder,
                    self._project.settings["learning.model"],
                    lambda arguments, variables: self._run(arguments, variables, folder, ""),
                )
            except (ValueError, LookupError) as error:
                raise MemError(
                    f"this version of {self._client.title} cannot be asked: {error}"
                ) from None
            # A client would attach the file that follows a plain @.
            harmless = re.sub(r"(?<!\w)@", "＠", request)
            return self._run(arguments, variables, folder, harmless).replace("＠", "@")

    def _run(self, arguments: list[str], variables: dict[str, str], folder: str, text: str) -> str:
        """Files take the place of pipes, which a process that it leaves behind would hold open."""
        dropped = ("MEMSETUP_ATTENDED", *(self._client.session_variables if self._client else ()))
        kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
        name = os.path.basename(self._program[0])
        with contextlib.ExitStack() as stack:
            given, printed, errors = (stack.enter_context(tempfile.TemporaryFile()) for _ in "ioe")
            given.write(text.encode(errors="replace"))
            given.seek(0)
            process = subprocess.Popen(
                [*self._program, *arguments],
                cwd=folder,
                env={**kept, **variables, "PWD": folder, "MEMSETUP_DISABLE": "1"},
                stdin=given,
                stdout=printed,
                stderr=errors,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            stack.callback(_end, process)
            try:
                process.wait(REQUEST_SECONDS)
            except subprocess.TimeoutExpired:
                raise MemError(f"{name} gave no answer in {REQUEST_SECONDS} seconds") from None
            printed.seek(0)
            errors.seek(0)
            answer, complaint = (
                f.read(ANSWER_LIMIT).decode(errors="replace") for f in (printed, errors)
            )
        if process.returncode:
            cause = "".join(f"{complaint}\n{answer}".strip().splitlines()[-1:])
            raise MemError(
                f"{name} ended with status {process.returncode}: {one_line(mask(cause), 200)}"
            )
        return answer


def require_own_settings(project: Project) -> None:
    """A branch can bring a file of the personal one's name, with a command or higher limits."""
    for problem in project.settings.problems:
        # Whoever meant to name a model of their own must not get another.
        if problem.startswith(PERSONAL_FILE) and "learning.command" in problem:
            raise MemError(problem)
    folder, name = os.path.split(os.path.realpath(os.path.join(project.main_root, PERSONAL_FILE)))
    tracked = Git(folder).paths("ls-files") if os.path.isdir(folder) else []
    if name.lower() in map(str.lower, tracked):
        raise MemError(
            f"{PERSONAL_FILE} is in git, so it is not trusted. Run `git rm --cached` on it."
        )


def _end(process: subprocess.Popen[bytes]) -> None:
    """With all that it has started."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
