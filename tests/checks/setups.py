"""Small set-ups, each sound or broken in one way, and how to ask the real client which it is.

Every set-up tries to get the word CANARY to the model. It works if the word arrives.
"""

import json
import subprocess
from dataclasses import dataclass

from memsetup.harness import Call

SETTINGS = ".claude/settings.json"
ECHO = {"type": "command", "command": "echo CANARY"}
GROUP = {"hooks": [ECHO]}
CONTEXT = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "CANARY"}}
SCRIPT = "#!/bin/sh\necho CANARY\n"
MATTER = "---\nname: helper\ndescription: Use this to review a CANARY\n---\nHelp.\n"


@dataclass(frozen=True)
class Setup:
    name: str
    files: dict
    finding: str | None = None  # the id that reports it; None for a sound set-up
    commands: tuple = ()  # what the model runs in Bash, one call each
    prompts: tuple = ("hello",)
    executable: tuple = ()
    folder: str = "project"
    works: object = None  # Run -> bool, where the word's arrival is not the test

    def write(self, parent):
        root = write_files(parent / self.folder, self.files)
        for name in self.executable:
            (root / name).chmod(0o755)
        subprocess.run(["git", "init", "-q", root], check=True)
        return root

    def works_in(self, client, root):
        script = [Call("Bash", {"command": command}) for command in self.commands]
        run = client.run(root, self.prompts, script)
        if self.works:
            return self.works(run)
        return bool(run.main) and "CANARY" in run.main[-1].latest


def write_files(root, files):
    """Bytes and text are written as they are, anything else as JSON."""
    for name, content in files.items():
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2) + "\n"
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def settings(groups=(GROUP,), events=None, **keys):
    return {SETTINGS: {"hooks": {"UserPromptSubmit": list(groups), **(events or {})}, **keys}}


def hook(**keys):
    return settings([{"hooks": [ECHO | keys]}])


def edited(old, new):
    return {SETTINGS: json.dumps(settings()[SETTINGS], indent=2).replace(old, new, 1)}


def after_bash(name, matcher, finding=None, **keys):
    entry = {"type": "command", "command": f"echo '{json.dumps(CONTEXT)}'", **keys}
    files = {SETTINGS: {"hooks": {"PostToolUse": [{"matcher": matcher, "hooks": [entry]}]}}}
    return Setup(name, files, finding, commands=("echo hello",))


def on_start(name, matcher, finding=None):
    files = {SETTINGS: {"hooks": {"SessionStart": [{"matcher": matcher, **GROUP}]}}}
    return Setup(name, files, finding)


def after_compaction(name, event, finding=None):
    context = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": "CANARY"}}
    entry = {"type": "command", "command": 'sh "$CLAUDE_PROJECT_DIR"/tools/hook.sh'}
    files = {
        SETTINGS: {"hooks": {event: [{"hooks": [entry]}]}},
        "tools/hook.sh": f"echo '{json.dumps(context)}'\n",
    }
    return Setup(name, files, finding, prompts=("hello", "/compact", "go on"), works=_has_context)


def allowing(name, permissions, finding=None):
    files = {SETTINGS: permissions}
    return Setup(name, files, finding, commands=("touch new",), works=lambda run: not run.denials)


def rule(name, text, finding=None):
    return allowing(name, {"permissions": {"allow": [text]}}, finding)


def scripted(name, command, finding=None, text=SCRIPT, **keys):
    files = hook(command=command) | {"tools/hook.sh": text}
    return Setup(name, files, finding, **{"executable": ("tools/hook.sh",), **keys})


def after_cd(name, command, finding=None):
    entry = {"type": "command", "command": command}
    files = {
        SETTINGS: {"hooks": {"PostToolUse": [{"hooks": [entry]}]}},
        "tools/hook.sh": f"#!/bin/sh\necho '{json.dumps(CONTEXT)}'\n",
    }
    return Setup(name, files, finding, commands=("cd tools",))


def servers(name, content, finding=None, path=".mcp.json"):
    return Setup(name, {path: content}, finding, works=_lists_a_server)


def server(name, entry, finding=None):
    return servers(name, {"mcpServers": {"notes": entry}}, finding)


def agent(name, old, new, finding=None):
    return Setup(name, {".claude/agents/helper.md": MATTER.replace(old, new)}, finding)


def skill(name, old="", new="", finding=None, path="helper/SKILL.md"):
    return Setup(name, {f".claude/skills/{path}": MATTER.replace(old, new)}, finding)


def model(name, value, finding=None):
    files = {".claude/commands/go.md": f"---\ndescription: Go\nmodel: {value}\n---\nGo.\n"}
    return Setup(name, files, finding, prompts=("/go",), works=_asks_for_a_real_model)


def _has_context(run):
    """The client also echoes what a compaction's hook printed, as the output of /compact."""
    return "additional context: CANARY" in run.main[-1].text


def _lists_a_server(run):
    return any(event.get("mcp_servers") for event in run.events)


def _asks_for_a_real_model(run):
    return run.main[0].model.startswith("claude-")
