"""Asking a client's model one question: no tools, no hooks, and none of the repo's files."""

from __future__ import annotations

import os

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from memhooks.core.event import Event

    # Runs the client with these arguments and further variables, and gives what it printed.
    Run = Callable[[list[str], dict[str, str]], str]

ROLE = "You read excerpts of coding sessions, and answer with one JSON object."


class Headless:
    """One client. `prepare` may write files into the empty folder in which the client will run."""

    name = title = ""
    # The starts of the names of the variables that choose where it sends a conversation.
    endpoint_variables: tuple[str, ...] = ()
    # Those of the variables that tie a process to the session that started it.
    session_variables: tuple[str, ...] = ()
    # Whether the job may use it.
    serves_job = True
    # Whether a hook's transcript is deleted after the hook.
    lends_transcript = False

    def __init__(self, provider: str = "") -> None:
        self.provider = provider

    @classmethod
    def of_session(cls, event: Event) -> Headless:
        return cls()

    def endpoint(self) -> dict[str, str]:
        """All that decides where a conversation goes. It is empty for the client's own service."""
        names = (name for name in os.environ if name.startswith(self.endpoint_variables))
        return {name: os.environ[name] for name in sorted(names) if os.environ[name]}

    def running_program(self) -> list[str]:
        """In a hook: the command of the client that runs it, or nothing if that is not known."""
        if not os.path.isdir("/proc/self"):
            return self.installed_program()
        # The program itself, or an interpreter and its script.
        commands = (words[:length] for words in _parent_commands() for length in (1, 2))
        return next((c for c in commands if files.stem(c[-1]).lstrip(".") == self.name), [])

    def installed_program(self) -> list[str]:
        from shutil import which

        return list(filter(None, [which(self.name)]))

    def prepare(self, folder: str, model: str, run: Run) -> tuple[list[str], dict[str, str]]:
        """The arguments and variables with which it answers the text on its standard input."""
        raise NotImplementedError


class ClaudeCode(Headless):
    name, title = "claude", "Claude Code"
    endpoint_variables = (
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_UNIX_SOCKET",
        *(f"CLAUDE_CODE_USE_{n}" for n in ("BEDROCK", "FOUNDRY", "MANTLE", "VERTEX", "ANTHROPIC")),
        *(
            f"ANTHROPIC_{cloud}_{part}"
            for cloud in ("AWS", "BEDROCK", "FOUNDRY", "GOOGLE_CLOUD", "VERTEX")
            for part in ("BASE_URL", "PROJECT", "RESOURCE")
        ),
    )
    session_variables = ("CLAUDECODE", "CLAUDE_CODE_SESSION_", "CLAUDE_CODE_ENTRY", "CLAUDE_ENV")

    def endpoint(self) -> dict[str, str]:
        if "CLAUDE_PID" in os.environ:
            return super().endpoint()  # A hook has the variables of the client's settings too.
        variables = {**super().endpoint(), **_claude_settings().get("env", {})}
        names = (name for name in variables if name.startswith(self.endpoint_variables))
        return {name: str(variables[name]) for name in sorted(names) if variables[name]}

    def running_program(self) -> list[str]:
        if "CLAUDE_PID" not in os.environ:
            return []
        link = f"/proc/{os.environ['CLAUDE_PID']}/exe"
        program = os.environ.get("CLAUDE_CODE_EXECPATH") or os.path.realpath(link)
        # An update may have deleted it, and some builds are scripts for Node.js.
        is_usable = os.path.isfile(program) and files.stem(program) != "node"
        return [program] if is_usable else self.installed_program()

    def prepare(self, folder: str, model: str, run: Run) -> tuple[list[str], dict[str, str]]:
        # The user's settings would outrank the variables that the session really had.
        theirs = _claude_settings().get("env", {})
        unset = {name: "" for name in theirs if name.startswith(self.endpoint_variables)}
        settings = _written(folder, "settings.json", {"env": {**unset, **self.endpoint()}})
        # Not --bare, which would lose the user's login.
        arguments = ["-p", "--safe-mode", "--no-session-persistence", "--tools", ""]
        arguments += ["--settings", settings, "--system-prompt", ROLE]
        return [*arguments, *_option("--model", model)], {"CLAUDE_CODE_MAX_RETRIES": "2"}


class Codex(Headless):
    name, title = "codex", "Codex CLI"
    endpoint_variables = ("OPENAI_BASE_URL", "CODEX_OSS_")
    session_variables = ("CODEX_THREAD_ID",)
    FEATURES_OFF = (
        "hooks shell_tool unified_exec apps plugins multi_agent view_image image_generation goals "
        "sleep_tool tool_suggest browser_use computer_use memories code_mode "
        "unbounded_connection_retries"
    )
    SETTINGS = (
        "web_search=disabled notify=[] skills.include_instructions=false "
        "include_environment_context=false include_permissions_instructions=false "
        "tools.experimental_request_user_input.enabled=false tools.update_plan.enabled=false"
    )

    # Whether the session's command line or profile named an endpoint, which no job would have.
    is_redirected = False

    @classmethod
    def of_session(cls, event: Event) -> Headless:
        from memhooks.hosts.transcripts import opened

        found = opened(event.transcript, [cls.name])
        client = cls(found.provider if found else "")
        if event.name == "SessionStart" or not event.session.get("endpoint_is_known", False):
            event.session.set("endpoint_is_known", True)
            event.session.set("is_redirected", any(map(client._redirects, _parent_commands())))
        client.is_redirected = event.session.get("is_redirected", False)
        return client

    def endpoint(self) -> dict[str, str]:
        if self.is_redirected:
            return {"provider": "one that its command line names"}
        return {"provider": self.provider, **super().endpoint(), **self._urls_in("config.toml")}

    def running_program(self) -> list[str]:
        return [] if self.is_redirected else super().running_program()

    def _redirects(self, command: list[str]) -> bool:
        profiles = (f"{name}.config.toml" for name in _values(command, "-p", "--profile"))
        settings = _values(command, "-c", "--config")
        return any(map(self._urls_in, profiles)) or any("base_url" in each for each in settings)

    def _urls_in(self, name: str) -> dict[str, str]:
        config = os.path.join(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"), name)
        lines = files.read_lines(config, "replace") if os.path.isfile(config) else []
        found, table = {}, ""
        for key, _, value in (line.strip().partition("=") for line in lines):
            table = key if key.startswith("[") else table
            if "base_url" in key + value and self.provider in table + key and key[:1] != "#":
                found[key.strip()] = value.strip()
        return found

    def prepare(self, folder: str, model: str, run: Run) -> tuple[list[str], dict[str, str]]:
        settings = [f"features.{name}=false" for name in self.FEATURES_OFF.split()]
        settings += self.SETTINGS.split()
        # No setting takes away the tools that come with a model, but its catalogue entry does.
        catalogue = quick_json.loads(run(["debug", "models", "--bundled"], {}))
        for entry in catalogue["models"]:
            entry.update(apply_patch_tool_type=None, tool_mode=None, multi_agent_version=None)
            entry.update(experimental_supported_tools=[], supports_search_tool=False)
        values = {
            "model_catalog_json": _written(folder, "models.json", catalogue),
            "model_instructions_file": _written(folder, "role.md", ROLE),
            "model_provider": self.provider,
        }
        settings += [f"{k}={quick_json.dumps(v, False)}" for k, v in values.items() if v]
        servers = quick_json.loads(
            run(["-c", "features.plugins=false", "mcp", "list", "--json"], {})
        )
        settings += [f"mcp_servers.{server['name']}.enabled=false" for server in servers]
        arguments = ["exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"]
        arguments += [word for setting in settings for word in ("-c", setting)]
        return [*arguments, *_option("--model", model), "-"], {}


class Gemini(Headless):
    name, title = "gemini", "Gemini CLI"
    endpoint_variables = (
        "GOOGLE_GEMINI_BASE",
        "GOOGLE_VERTEX_",
        "GOOGLE_GENAI_USE",
        "GOOGLE_CLOUD_",
    )
    session_variables = ("GEMINI_SESSION_ID", "GEMINI_PROJECT_DIR")
    POLICY = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'

    def prepare(self, folder: str, model: str, run: Run) -> tuple[list[str], dict[str, str]]:
        settings = {"hooksConfig": {"enabled": False}, "tools": {"core": []}}
        _written(folder, ".gemini/settings.json", settings)
        arguments = ["--policy", _written(folder, "policy.toml", self.POLICY), "-e", "none"]
        arguments += ["--allowed-mcp-server-names", "none", *_option("--model", model), "-p", ""]
        role = _written(folder, "role.md", ROLE)
        return arguments, {"GEMINI_SYSTEM_MD": role, "GEMINI_CLI_TRUST_WORKSPACE": "true"}


class Copilot(Headless):
    name, title = "copilot", "Copilot CLI"
    endpoint_variables = ("COPILOT_PROVIDER_BASE_URL", "COPILOT_GH_HOST", "GH_HOST")
    session_variables = ("COPILOT_AGENT_SESSION_ID", "COPILOT_CLI")
    # It hides its endpoint from hooks, and cannot show the announcement.
    serves_job = False

    def prepare(self, folder: str, model: str, run: Run) -> tuple[list[str], dict[str, str]]:
        from memhooks.hosts.copilot import in_home

        # No flag turns the user's hooks off, so it gets a home with only the name of the login.
        config = in_home("config.json")
        lines = files.read_lines(config) if os.path.isfile(config) else ["{}"]
        stored = quick_json.loads("".join(x for x in lines if not x.lstrip().startswith("//")))
        login = {key: value for key, value in stored.items() if "logged" in key.lower()}
        home = os.path.dirname(_written(folder, "home/config.json", login))
        arguments = ["--silent", "--available-tools=none", "--no-custom-instructions"]
        arguments += ["--disable-builtin-mcps", "--no-remote-export", *_option("--model", model)]
        return arguments, {"COPILOT_HOME": home}


class OpenCode(Headless):
    """Its `provider` is PROVIDER/MODEL. Our plugin tells a hook that, and its address."""

    name, title = "opencode", "OpenCode"
    endpoint_variables = ("MEMSETUP_PROVIDER_URL",)
    session_variables = ("MEMSETUP_SESSION_ID", "OPENCODE_PID")
    lends_transcript = True

    @classmethod
    def of_session(cls, event: Event) -> Headless:
        return cls(os.environ.get("MEMSETUP_MODEL", ""))

    def endpoint(self) -> dict[str, str]:
        return {"provider": self.provider.partition("/")[0], **super().endpoint()}

    def prepare(self, folder: str, model: str, run: Run) -> tuple[list[str], dict[str, str]]:
        provider, _, own_model = self.provider.partition("/")
        theirs = quick_json.loads(run(["--pure", "debug", "config"], {}))
        config = {
            "agent": {"memsetup": {"prompt": ROLE, "permission": {"*": "deny"}}},
            "mcp": {name: {"enabled": False} for name in theirs.get("mcp", {})},
            "share": "disabled",
        }
        if url := os.environ.get("MEMSETUP_PROVIDER_URL"):  # The repo's config may have set it.
            config["provider"] = {provider: {"options": {"baseURL": url}}}
        _written(folder, "opencode.json", config)
        if provider:
            model = f"{provider}/{model.removeprefix(f'{provider}/') or own_model}"
        arguments = ["run", "--pure", "--agent", "memsetup", "--title", "memsetup"]
        return [*arguments, *_option("--model", model)], {}


HEADLESS = {client.name: client for client in (ClaudeCode, Codex, Gemini, Copilot, OpenCode)}


def own_notes(root: str) -> list[str]:
    """The files of Claude Code's auto memory for the repository at `root`."""
    local = _object_at(os.path.join(root, ".claude", "settings.local.json"))
    moved = {**_claude_settings(), **local}.get("autoMemoryDirectory")
    name = "".join(char if char.isascii() and char.isalnum() else "-" for char in root)
    usual = os.path.join(_claude_home(), "projects", name, "memory")
    return files.listing(os.path.expanduser(moved) if isinstance(moved, str) else usual, ".md")


def _claude_home() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def _claude_settings() -> dict[str, Any]:
    return _object_at(os.path.join(_claude_home(), "settings.json"))


def _object_at(path: str) -> dict[str, Any]:
    try:
        return files.read_object(path)
    except (OSError, MemError):
        return {}  # The client, too, goes on without a settings file that it cannot read.


def _parent_commands() -> Iterator[list[str]]:
    """The command lines of this process's parent, its parent, and so on. Windows gives none."""
    process = str(os.getppid())
    while int(process) > 1 and os.name == "posix":
        if os.access(f"/proc/{process}/exe", os.R_OK):
            arguments = _process_file(process, "cmdline").split("\0")[1:]
            yield [os.path.realpath(f"/proc/{process}/exe"), *arguments]
            process = _process_file(process, "stat").rpartition(")")[2].split()[1]
        elif os.path.isdir("/proc/self"):
            return
        else:
            from subprocess import getoutput

            process, *words = getoutput(f"ps -ww -o ppid= -o args= -p {process}").split() or ["0"]
            yield words


def _process_file(process: str, name: str) -> str:
    with open(f"/proc/{process}/{name}", errors="replace") as file:
        return file.read()


def _values(command: list[str], *flags: str) -> Iterator[str]:
    """What follows each of these flags, as the next word or joined to it."""
    for word, following in zip(command, [*command[1:], ""]):
        for flag in filter(word.startswith, flags):
            yield word.removeprefix(flag).lstrip("=") or following


def _option(flag: str, value: str) -> list[str]:
    return [flag, value] if value else []


def _written(folder: str, name: str, content: object) -> str:
    path = os.path.join(folder, name)
    text = content if isinstance(content, str) else quick_json.dumps(content)
    files.write_text(path, text, durable=False)
    return path
