"""What the template renders, with plain Copier."""

import json
import subprocess
import sys

import pytest
import yaml

import drafts
from memsetup.catalog import RUNTIME, Catalog
from memsetup.install.installation import edited_files, recorded_hashes
from repos import CHECKOUT, Repo, copier, memsetup, run

CATALOG = Catalog(CHECKOUT)


@pytest.fixture
def render(copie, template):
    def copy(**answers):
        result = copie.copy(extra_answers=answers, template_dir=template)
        assert result.exit_code == 0, result.exception
        return Repo(result.project_dir)

    return copy


@pytest.mark.parametrize("feature", CATALOG.choices)
def test_each_feature_renders_alone_and_runs(render, feature):
    repo = render(profile="custom", features=[feature])
    setup = repo.json(".claude/hooks/memhooks/setup.json")
    assert set(setup["features"]) == {feature, *CATALOG.features[feature].get("needs", [])}
    for name, parts in CATALOG.features.items():
        room = "search/" if name == "search" else f"features/{name}/"
        runtime = repo.read(".claude/hooks/memhooks/runtime.txt")
        assert (f"#### memhooks/{room}" in runtime) == (name in setup["features"]), name
        for path in parts.get("paths", []):
            assert (repo / path).exists() == (name in setup["features"]), path
    assert not [path for path in repo.root.rglob("*") if path.is_dir() and not any(path.iterdir())]
    assert len(recorded_hashes(repo.root)) > 5
    assert edited_files(repo.root) == []
    for event in repo.json(".claude/settings.json")["hooks"]:
        repo.hook(event, prompt="Postgres", tool_name="Edit", last_assistant_message="Done")
    assert repo.errors() == ""
    repo.mem("config")


def test_an_answer_stays_text(render):
    rule = 'Never print ${{ secrets.X }} or {% raw %}: it\'s "private"'
    repo = render(
        core_rules=[rule], team_rules=["{{ 7 * 7 }}"], signal='<"é">', project_name="a: b"
    )
    core = repo.mem("core").stdout
    assert all(text in core for text in (rule, "{{ 7 * 7 }}", '<"é">'))
    assert repo.stop('Done <"é">').stdout == ""


def test_no_placeholder_is_a_rule(render):
    core = render(core_rules=[], signal="").mem("core").stdout
    assert core == "## Code style\n\n- Follow the conventions of the files around your change.\n"


def test_every_question_has_help_and_a_default():
    assert len(CATALOG.questions) == 12
    assert all({"help", "default"} <= question.keys() for question in CATALOG.questions.values())


def test_both_tools_give_the_same_files(template, tmp_path):
    answers = ["-d", "profile=full", "-d", "ci=gitlab", "-d", "memory_mcp=true"]
    ours, plain = Repo.create(tmp_path / "a/shop"), Repo.create(tmp_path / "b/shop")
    for repo in (ours, plain):
        repo.write(".claude/settings.json", {"model": "opus", "env": {"É": "😀"}})
    memsetup("init", ours.root, "--template", template, *answers)
    copier("copy", "--defaults", "--overwrite", *answers, f"git+{template.as_uri()}", plain.root)
    assert ours.files() == plain.files()
    job = yaml.safe_load(ours.read(".gitlab/memsetup.yml"))["memsetup-check"]
    commit = Repo(template).git("rev-parse", "HEAD")
    assert job["variables"]["MEMSETUP_SOURCE"] == f"git+{template.as_uri()}@{commit}"


def test_a_full_set_up_is_small_and_the_host_projects_tools_see_nothing_of_it(make_repo):
    repo = make_repo("full")
    assert len(repo.files()) <= 40
    drafts.create(repo)
    for event in repo.json(".claude/settings.json")["hooks"]:
        repo.hook(event, prompt="Postgres", tool_name="Edit", last_assistant_message="Done")
    assert list((repo / RUNTIME / "__pycache__").glob("*/memhooks.*"))
    assert not [path for path in repo.root.rglob("*") if path.suffix.startswith(".py")]
    repo.write("test_shop.py", "def test_shop() -> None:\n    assert 1 + 1 == 2\n")
    for command, output in (
        ("black --check .", "1 file would be left unchanged"),
        ("ruff check --no-cache --show-files .", f"{repo / 'test_shop.py'}\n"),
        ("flake8 --benchmark", "1          total files processed"),
        ("mypy --cache-dir=/dev/null .", "no issues found in 1 source file"),
        ("pytest -q -p no:cacheprovider", "1 passed"),
    ):
        done = run(sys.executable, "-m", *command.split(), cwd=repo.root)
        assert output in done.stdout + done.stderr
        assert ".claude" not in done.stdout + done.stderr


def test_the_launcher_keeps_its_line_ends_in_a_crlf_clone(make_repo, tmp_path):
    subprocess.run(
        ["git", "clone", "-q", "-c", "core.autocrlf=true", make_repo().root, tmp_path / "crlf"]
    )
    clone = Repo(tmp_path / "crlf")
    assert "\r\n" in clone.read("CLAUDE.md")
    assert "Never commit" in clone.prompt().context
    assert edited_files(clone.root) == []


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".claude/settings.json", '{\n  // mine\n  "model": "opus"\n}', "settings.json"),
        (".claude/settings.json", '{"x": [\n// mine\n"a"]}', "not a plain JSON object"),
        (
            ".claude/settings.json",
            '{\n<<<<<<< a\n"x": 1,\n=======\n"x": 2\n>>>>>>> b\n}',
            "settings.json",
        ),
        (
            ".claude/settings.local.json",
            json.dumps({"permissions": {"allow": "x"}}),
            "must be a list",
        ),
        (".copier-answers.yml", "_src_path: other\n", "-a .copier-answers.memsetup.yml"),
        (".claude/hooks/mem", "echo mine", "is not ours"),
    ],
)
def test_plain_copier_refuses_before_it_writes(empty_repo, template, path, content, cause):
    empty_repo.write(path, content)
    done = copier("copy", "--defaults", "--overwrite", template, empty_repo.root, status=1)
    assert cause in done.stderr
    assert list(empty_repo.files()) == [path]


def test_plain_copier_refuses_to_replace_a_linked_settings_file(empty_repo, template):
    empty_repo.write(".claude/shared.json", {})
    (empty_repo / ".claude/settings.json").symlink_to("shared.json")
    done = copier("copy", "--defaults", "--overwrite", template, empty_repo.root, status=1)
    assert "is a link" in done.stderr
