"""Files as people save them, and the odd corners of each reader."""

import os

import pytest

from checks.catalogue import BROKEN, SOUND
from checks.faults import ids
from checks.setups import MATTER, SETTINGS, hook, settings, write_files
from memsetup.checks import check_repo

SAVED_AS = {
    "CRLF": lambda content: content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"),
    "BOM": lambda content: b"\xef\xbb\xbf" + content.removeprefix(b"\xef\xbb\xbf"),
    "tabs": lambda content: content.replace(b"  ", b"\t"),
    "no final newline": lambda content: content.removesuffix(b"\n"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_way_a_file_is_saved_changes_no_finding(tmp_path, form):
    for number, setup in enumerate([*BROKEN, *SOUND]):
        root = write_files(tmp_path / str(number), setup.files)
        before = [(finding.id, finding.line) for finding in check_repo(root)]
        for path in [*root.rglob("*.json"), *root.rglob("*.md")]:
            if not path.read_bytes().startswith(b"\xff\xfe"):
                path.write_bytes(SAVED_AS[form](path.read_bytes()))
        assert [(finding.id, finding.line) for finding in check_repo(root)] == before, setup.name


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ('{\n  "model": "opus",\n\n}', 2, "a trailing comma"),
        ('{\n  /* ours */\n  "model": "opus"\n}', 2, "a comment"),
        ('{\n  "model": “opus”\n}', 2, "a “ in place of"),
        ('{\n\u00a0"model": "opus"\n}', 2, "U+00A0"),
        ('{\n  "note": "NaN",\n  "x": NaN\n}', 3, "NaN is not a JSON value"),
        ('{\n  "model": "é"\n}'.encode("cp1252"), 2, "not UTF-8"),
        ('{"a": [{"model": 1}, "[{"],\n"model":\n5}', 2, "`model` must be a string, not 5"),
        ('{"env": {"A": "1"},\n"env": {"A": "2"}}', 2, "`env` is given twice"),
        ("[]", 1, "must be an object, not a list"),
        ("[" * 500 + "]" * 500, 1, "nested too deeply"),
    ],
    ids=range(10),
)
def test_bad_json_is_located_and_named(tmp_path, content, line, cause):
    [finding] = check_repo(write_files(tmp_path, {SETTINGS: content}))
    assert finding.line == line
    assert cause in finding.cause


def test_a_pasted_no_break_space_in_front_matter_is_named(tmp_path):
    agent = MATTER.replace("description: ", "description:\u00a0")
    [finding] = check_repo(write_files(tmp_path, {".claude/agents/helper.md": agent}))
    assert (finding.line, finding.cause[-7:]) == (3, "U+00A0.")


def test_a_wrong_value_is_not_repeated_in_the_report(tmp_path):
    [finding] = check_repo(write_files(tmp_path, settings(env="TOKEN=hunter2")))
    assert "hunter2" not in finding.cause


@pytest.mark.parametrize(
    "command",
    [
        "npx prettier --write src/app.ts",
        "python3 -m tools.hook",
        "bash -c 'echo a/b.sh'",
        "jq -r .tool_input.file_path | xargs ruff format",
        "node $HOME/.claude/hooks/mine.mjs",
        "~/bin/notify.sh > logs/out.txt 2>&1",
        "/usr/bin/afplay /System/Library/Sounds/Glass.aiff",
        "cd frontend && ./lint.sh",
        "uv run --directory tools hook.py",
        "echo 'see ./gone.sh; sh gone.sh'",
        "cat <<EOF\n./gone.sh\nEOF",
        "echo it's",
        'ROOT=$CLAUDE_PROJECT_DIR; sh "$ROOT/gone.sh"',
        'echo "$(cat "$CLAUDE_PROJECT_DIR/notes.md")"',
        '"$CLAUDE_PROJECT_DIR"/node_modules/.bin/prettier',
    ],
)
def test_a_command_that_names_no_script_of_the_project_passes(empty_repo, command):
    write_files(empty_repo.root, hook(command=command) | {".gitignore": "node_modules/\n"})
    assert check_repo(empty_repo.root) == []


@pytest.mark.parametrize(
    "command",
    [
        'python3 -u "${CLAUDE_PROJECT_DIR}/gone.py" --fast',
        'DEBUG=1 uv run python "$CLAUDE_PROJECT_DIR/gone.py"',
        'cat | npx tsx "$CLAUDE_PROJECT_DIR/gone.ts" || true',
        'cd "$CLAUDE_PROJECT_DIR/tools" && ./gone.sh',
        'echo start\n"${CLAUDE_PROJECT_DIR:-.}"/gone',
    ],
)
def test_a_missing_script_is_found_however_it_is_started(tmp_path, command):
    assert ids(check_repo(write_files(tmp_path, hook(command=command)))) == ["script-missing"]


def test_a_file_in_other_letter_case_is_named(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": "@Style.md\n", "style.md": "Be brief.\n"})
    if not (tmp_path / "Style.md").exists():
        [finding] = check_repo(tmp_path)
        assert finding.cause == "`Style.md` does not exist, but `style.md` does."


def test_personal_imports_may_be_absent(tmp_path):
    text = "@~/.claude/mine.md\n@CLAUDE.local.md\n@_memory/local/MEMORY.md\n"
    assert check_repo(write_files(tmp_path, {"CLAUDE.md": text})) == []


def test_examples_in_a_code_block_are_no_faults(tmp_path):
    text = "```\n@gone.md\n<!-- CORE -->\n<<<<<<< HEAD\n=======\n>>>>>>> main\n```\n"
    assert check_repo(write_files(tmp_path, {"CLAUDE.md": text})) == []


def test_claude_md_may_be_a_link_to_agents_md(tmp_path):
    write_files(tmp_path, {"AGENTS.md": "Be brief.\n"})
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    assert check_repo(tmp_path) == []
    (tmp_path / "AGENTS.md").unlink()
    assert ids(check_repo(tmp_path)) == ["file-unreadable"]


def test_notes_beside_agents_and_skills_are_not_prompts(tmp_path):
    files = {
        ".claude/agents/README.md": "# Our agents\n",
        ".claude/commands/go.md": "---\n\nGo on.\n",
        ".claude/skills/README.md": "# Our skills\n",
        ".claude/skills/helper/SKILL.md": MATTER,
        ".claude/skills/helper/example/SKILL.md": MATTER,
    }
    assert check_repo(write_files(tmp_path, files)) == []


def test_pipes_folders_and_link_loops_are_passed_over(tmp_path):
    (tmp_path / ".claude/agents/folder.md").mkdir(parents=True)
    (tmp_path / ".claude/agents/loop").symlink_to("..")
    for name in (SETTINGS, "CLAUDE.md", ".claude/agents/pipe.md"):
        os.mkfifo(tmp_path / name)
    assert check_repo(tmp_path) == []
