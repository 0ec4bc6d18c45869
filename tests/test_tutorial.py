"""The tutorial's commands, run in one shell, print what the page shows. `...` is any text."""

import re
import shlex
import sys

import pytest

from repos import CHECKOUT, Repo, run

PAGE = (CHECKOUT / "docs/tutorial.md").read_text("utf-8")
BOUNDARY = "-- next command --"


def steps():
    """Each command, with the output that the page gives it."""
    blocks = "".join(re.findall(r"(?s)```console\n(.*?)```", PAGE))
    return [step.partition("\n")[::2] for step in re.split(r"(?m)^\$ ", blocks)[1:]]


@pytest.fixture(scope="module")
def tour(tmp_path_factory, template):
    """The folder in which the tour ran, and what each command printed."""
    folder = tmp_path_factory.mktemp("tutorial")
    memsetup = (
        f'memsetup() {{ [ "$1" != init ] || set -- "$@" --template {shlex.quote(str(template))}; '
        f'{shlex.quote(sys.executable)} -m memsetup "$@"; }}'
    )
    script = f"\necho {BOUNDARY}\n".join(command for command, _ in steps())
    done = run("sh", "-ec", f"{memsetup}\n{script}", cwd=folder)
    return folder, done.stdout.split(f"{BOUNDARY}\n")


def test_each_command_prints_what_the_page_shows(tour):
    for (command, shown), printed in zip(steps(), tour[1], strict=True):
        pattern = re.escape(shown).replace("\\.\\.\\.\\\n", ".*").replace("\\.\\.\\.", ".*")
        assert re.fullmatch(pattern, printed, re.DOTALL), f"$ {command}\n{printed}"


def test_the_prompts_of_the_tutorial_and_the_readme_bring_what_they_say(tour):
    repo = Repo(tour[0] / "shop")
    question = re.search(r'mem search "(.*\?)"', PAGE)[1]
    assert f"`{repo.prompt(question, session_id='a').notice}`" in PAGE
    assert "stored-memory" not in repo.prompt("ship it", session_id="b").context

    readme = (CHECKOUT / "README.md").read_text("utf-8")
    said, learned, stopped = re.findall(r"(?s)```text\n(.*?)```", readme)[:3]
    assert said.removeprefix("> ").strip() in PAGE and learned in PAGE
    teammate = Repo(tour[0] / "teammate")
    edit = {"file_path": str(teammate / "src/pay.py"), "content": "print(total)"}
    reply = teammate.hook("PreToolUse", tool_name="Write", tool_input=edit)
    assert (reply.decision, reply.notice) == ("deny", stopped.strip())
