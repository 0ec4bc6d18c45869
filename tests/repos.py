"""A scratch repository, used as a person, the client and the model use one."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import wine
from memsetup.catalog import Catalog

CHECKOUT = Path(__file__).parents[1]
HOOK_COMMAND = Catalog(CHECKOUT).data["command"]
# Where personal data lies, from the root of a main checkout.
PERSONAL = ".git/memsetup"
REMEMBERED_PYTHON = ".claude/hooks/memhooks/__pycache__/python"
SIGNAL = "[✓ rules]"


def run(*command, cwd=None, status=0, env=None, stdin=""):
    """Run a program, and require that exit status (None for any)."""
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )
    done.stdout, done.stderr = wine.as_read(done.stdout), wine.as_read(done.stderr)
    assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def _renderer(module, *arguments, env=None, **options):
    path = os.pathsep.join(map(str, [CHECKOUT / "src", CHECKOUT / "tests/quick_jinja"]))
    env = {"PYTHONPATH": path, **(env or {})}
    return run(sys.executable, "-m", module, *arguments, env=env, **options)


memsetup = partial(_renderer, "memsetup")
copier = partial(_renderer, "copier")


class HookReply:
    def __init__(self, stdout):
        self.stdout = stdout
        self.data = json.loads(stdout) if stdout.startswith("{") else {}
        self.specific = self.data.get("hookSpecificOutput", {})
        self.context = self.specific.get("additionalContext", "")
        self.notice = self.data.get("systemMessage", "")
        self.decision = self.specific.get("permissionDecision")


class Repo:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        run("git", "init", "-q", root)
        return cls(root)

    def __truediv__(self, path):
        return self.root / path

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict | list):
            content = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def json(self, path):
        return json.loads(self.read(path))

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1))

    def edit_runtime(self, module, old, new, hooks=".claude/hooks"):
        """Change a section of the runtime file, such as `core/files.py`."""
        path = f"{hooks}/memhooks/runtime.txt"
        before, heading, after = self.read(path).partition(f"\n#### memhooks/{module}\n")
        assert old in after.partition("\n#### ")[0]
        self.write(path, before + heading + after.replace(old, new, 1))

    def configure(self, settings):
        self.write(".claude/memory-config.json", settings)

    def files(self, under=""):
        """Each file's bytes, without git's and Python's own."""
        skipped = {".git", "__pycache__"} - set(Path(under).parts)
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for path in sorted((self.root / under).rglob("*"))
            if path.is_file() and not skipped & set(path.parts)
        }

    def git(self, *arguments, **options):
        return run("git", *arguments, cwd=self.root, **options).stdout.strip()

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def status(self):
        return self.git("status", "--porcelain")

    def clone(self, root):
        self.git("clone", "-q", ".", root)
        return Repo(root)

    def mem(self, *arguments, **options):
        """`mem` as a person runs it."""
        return run("sh", self / ".claude/hooks/mem", *arguments, cwd=self.root, **options)

    def agent(self, *arguments, session="s1", env=None, **options):
        """`mem` as the model runs it."""
        env = {"CLAUDE_CODE_SESSION_ID": session, **(env or {})}
        return self.mem("--agent", *arguments, env=env, **options)

    def mem_json(self, *arguments):
        return json.loads(self.mem(*arguments, "--json").stdout)

    def draft(self, content, name="draft.json"):
        self.write("_memory/local/.gitignore", "*\n")
        return self.write(f"_memory/local/drafts/{name}", content)

    def hook(self, event, *, start=None, env=None, background=False, **payload):
        """The registered hook command, run as the client runs it."""
        start = str(start or self.root)
        payload = {"session_id": "s1", "cwd": start, "hook_event_name": event, **payload}
        command = HOOK_COMMAND.replace("mem hook", "mem hook async") if background else HOOK_COMMAND
        env = {"CLAUDE_PROJECT_DIR": start, "CLAUDE_CODE_SESSION_ATTENDED": "1", **(env or {})}
        done = run("sh", "-c", command, cwd=start, env=env, stdin=json.dumps(wine.as_sent(payload)))
        return HookReply(done.stdout)

    def prompt(self, text="Hello", **options):
        return self.hook("UserPromptSubmit", prompt=text, **options)

    def stop(self, reply=f"Done. {SIGNAL}", **options):
        return self.hook("Stop", last_assistant_message=reply, **options)

    def errors(self):
        """What the hooks have logged."""
        log = self / f"{PERSONAL}/log.jsonl"
        return log.read_text() if log.exists() else ""
