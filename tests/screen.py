"""The interactive client in a terminal, as a person sees it."""

import json
import os
import subprocess
import time
from contextlib import contextmanager

from memsetup.harness.model import ScriptedModel, serve

SECONDS = 90


class Screen:
    def __init__(self, socket, model):
        self.socket = socket
        self.model = model

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", str(self.socket), *arguments]
        environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        return done.stdout

    @property
    def text(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-")

    def wait_for(self, text):
        deadline = time.monotonic() + SECONDS
        while text not in self.text:
            assert time.monotonic() < deadline, f"no {text!r} in:\n{self.text}"
            time.sleep(0.2)

    def say(self, prompt):
        self.tmux("send-keys", "-l", prompt)
        self.wait_for(prompt[-20:])
        time.sleep(0.5)  # An Enter that follows at once is taken for part of a paste.
        self.tmux("send-keys", "Enter")

    def lines_between(self, first, last):
        """The lines that are not blank, after the one that holds `first` and before `last`."""
        self.wait_for(last)
        shown = self.text.partition(first)[2].partition(last)[0].split("\n")[1:-1]
        return [line.strip() for line in shown if line.strip()]


@contextmanager
def screen(client, folder, script):
    key = "dummy"
    state = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [key], "rejected": []},
        "projects": {folder.resolve().as_posix(): {"hasTrustDialogAccepted": True}},
    }
    (client.home / ".claude.json").write_text(json.dumps(state))
    model = ScriptedModel(script, None, "Done. [✓ rules]")
    with serve(model) as url:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": client.home,
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "ANTHROPIC_API_KEY": key,
            "ANTHROPIC_BASE_URL": url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        command = ["env", "-i", *(f"{k}={v}" for k, v in environment.items()), str(client.binary)]
        terminal = Screen(client.home / "tmux", model)
        terminal.tmux("new-session", "-d", "-x", "120", "-y", "100", "-c", str(folder), *command)
        try:
            terminal.wait_for("❯")
            yield terminal
        finally:
            terminal.tmux("kill-server")
