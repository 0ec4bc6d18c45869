"""Steps of a scripted model that follows our commands as a real one would."""

import json
import re

from memsetup.harness import Call


def bash(command):
    return Call("Bash", {"command": command})


def agent(kind, prompt, **more):
    given = {"subagent_type": kind, "description": "Help", "prompt": prompt}
    return Call("Agent", {**given, "run_in_background": False, **more})


def write(path, content):
    return Call("Write", {"file_path": str(path), "content": json.dumps(content)})


def draft_path(request):
    return re.findall(r"write JSON to: (.+\.json)", request.text)[-1]


def drafted(kind, content):
    return [bash(f"mem draft {kind}"), lambda request: write(draft_path(request), content)]


def with_draft(command):
    """A Bash call in which PATH stands for the latest draft."""
    return lambda request: bash(command.replace("PATH", f'"{draft_path(request)}"'))


def in_turn(*steps):
    """A subagent that takes these steps."""
    left = iter(steps)

    def answer(request):
        step = next(left)
        return step(request) if callable(step) else step

    return answer
