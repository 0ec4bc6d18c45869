"""The `agents` answer, through the generator and through plain Copier."""

import json
import random

import pytest
import yaml

from memhooks.text import json_edit
from memsetup.catalog import Catalog
from memsetup.checks import check_repo
from memsetup.install import toml_server
from memsetup.install.installation import edited_files
from repos import CHECKOUT, Repo, copier, memsetup

CATALOG = Catalog(CHECKOUT)
EVERY_AGENT = "agents=codex,gemini, copilot,opencode"
THEIR_HOOK = {"hooks": [{"type": "command", "command": "true"}]}
THEIRS = {
    ".codex/config.toml": '\ufeff# Mine\r\nmodel = "o3"\r\n\r\n[mcp_servers.db]\r\ncommand = "db"',
    ".codex/hooks.json": json.dumps({"hooks": {"Stop": [THEIR_HOOK]}}),
    ".gemini/settings.json": (
        '// Ours: see https://example.com\n{\n\t/* Why: "speed" */\n\t"theme": "a//b", // Dark\n'
        '\t"tools": {\n\t\t// Reviewed\n\t\t"allowed": ["run_shell_command(ls)"]\n\t},\n'
        '\t"hooks": {\n\t\t// None yet\n\t}\n}\n'
    ),
    ".gemini/commands/prime.toml": 'prompt = "Mine"\n',
    ".mcp.json": '{"mcpServers": {"db": {"command": "true"}}}\n',
    "opencode.jsonc": '{\n  // Mine\n  "model": "a/b",\n}\n',
    "AGENTS.md": "# Agents\n",
    "GEMINI.md": "# Gemini\n",
}


@pytest.fixture
def lived_in(empty_repo):
    for path, text in THEIRS.items():
        empty_repo.write(path, text)
    empty_repo.commit()
    return empty_repo


def agent_findings(repo):
    return [found for found in check_repo(repo.root) if found.id.startswith("agent-")]


def outside_the_set_up(repo):
    ours = (".claude/", "_memory/", "CLAUDE.md", ".copier-answers")
    return {path: data.decode() for path, data in repo.files().items() if not path.startswith(ours)}


def test_the_default_renders_nothing_for_them(make_repo):
    repo = make_repo("full")
    assert outside_the_set_up(repo) == {} and len(repo.files()) <= 40
    assert not [name for name in (".codex", ".gemini", ".github") if (repo / name).exists()]


def test_both_tools_render_the_files_that_the_catalogue_names(team, template, tmp_path):
    plain = Repo.create(tmp_path / "plain/shop")
    answers = ["-d", "profile=full", "-d", EVERY_AGENT]
    copier("copy", "--defaults", *answers, f"git+{template.as_uri()}", plain.root)
    assert outside_the_set_up(plain) == outside_the_set_up(team)
    assert plain.read(".copier-answers.yml") == team.read(".copier-answers.yml")
    named = {*CATALOG.agent_paths(), *CATALOG.agent_configs, ".mcp.json"}
    assert set(outside_the_set_up(team)) <= named
    assert {path.split("/")[2][:7] for path in team.files(".github/skills")} == {"memory-"}
    assert check_repo(team.root) == [] and edited_files(team.root) == []


def test_each_command_is_in_a_form_that_its_client_reads(team):
    files = outside_the_set_up(team)
    for path in filter(lambda path: "/commands/" in path or "/skills/" in path, files):
        is_toml = path.endswith(".toml")
        front = "" if is_toml else files[path].split("---\n")[1]
        fields = toml_server.value_of(files[path]) if is_toml else yaml.safe_load(front)
        assert fields["description"], path
        assert "!`" not in files[path] and "CLAUDE_SESSION_ID" not in files[path], path
        assert "$ARGUMENTS" not in files[path] or path.startswith(".opencode"), path
    assert "Remember this: {{args}}" in files[".gemini/commands/remember.toml"]


def test_the_generator_gives_the_users_config_back_byte_for_byte(lived_in, template):
    memsetup("init", lived_in.root, "--template", template, "--profile", "full", "-d", EVERY_AGENT)
    assert agent_findings(lived_in) == []
    for comment in ("// Ours", '/* Why: "speed" */', "// Dark", "// Reviewed", "// None yet"):
        assert lived_in.read(".gemini/settings.json").count(comment) == 1
    assert lived_in.read(".codex/config.toml").startswith(THEIRS[".codex/config.toml"])
    again = memsetup("init", lived_in.root, "--template", template, "-d", EVERY_AGENT)
    assert "Nothing to change" in again.stdout
    lived_in.commit()
    wanted = lived_in.write("../team.yml", "agents: opencode, copilot, gemini, codex\n")
    memsetup("status", lived_in.root, "--check", "--data-file", wanted, "--template", template)

    clone = lived_in.clone(lived_in.root.with_name("clone"))
    memsetup("remove", clone.root)
    assert outside_the_set_up(clone) == THEIRS
    memsetup("update", lived_in.root, "--template", template, "-d", "agents=")
    assert outside_the_set_up(lived_in) == THEIRS


def test_plain_copier_leaves_what_it_cannot_merge_and_check_says_what_to_add(lived_in, template):
    answers = ["-d", "profile=full", "-d", "agents=[codex, gemini]"]
    copier("copy", "--defaults", "--overwrite", *answers, template, lived_in.root)
    changed = [path for path, text in THEIRS.items() if lived_in.read(path) != text]
    assert changed == [".codex/hooks.json"]
    assert lived_in.json(".codex/hooks.json")["hooks"]["Stop"][0] == THEIR_HOOK
    codex, gemini = agent_findings(lived_in)
    assert (codex.file, gemini.file) == (".codex/config.toml", ".gemini/settings.json")

    lines = codex.cause.split("`")[1::2]
    lived_in.write(codex.file, "\n".join([THEIRS[codex.file], *lines]))
    lived_in.write(gemini.file, gemini.cause.split("`")[1])
    assert agent_findings(lived_in) == []


def test_plain_copier_follows_the_answers_in_the_files_that_it_made(empty_repo, template):
    repo = empty_repo

    def update(*answers):
        repo.commit()
        copier("update", "--defaults", *(f"-d{answer}" for answer in answers), repo.root)

    copier("copy", "--defaults", "-d", "agents=codex,gemini,copilot", template, repo.root)
    assert not (repo / ".codex/config.toml").exists(), "this profile has no tools to serve"
    hooks = repo.json(".codex/hooks.json")
    hooks["hooks"]["Stop"].append(THEIR_HOOK)
    repo.write(".codex/hooks.json", hooks)
    update("profile=full")
    assert agent_findings(repo) == []
    assert repo.json(".codex/hooks.json")["hooks"]["Stop"] == hooks["hooks"]["Stop"]

    commented = "// A note: mine\n" + repo.read(".gemini/settings.json")
    repo.write(".gemini/settings.json", commented)
    update("agents=gemini")
    assert repo.read(".gemini/settings.json") == commented
    assert repo.json(".codex/hooks.json") == {"hooks": {"Stop": [THEIR_HOOK]}}
    assert not repo.files(".codex/skills") and repo.json(".mcp.json") == {"mcpServers": {}}
    assert [(found.id, found.file) for found in agent_findings(repo)] == [
        ("agent-left-over", ".codex/config.toml")
    ]


def test_the_users_codex_hooks_keep_their_places_when_ours_change(make_repo, fork):
    repo = make_repo(agents=["codex"])
    hooks = repo.json(".codex/hooks.json")
    hooks["hooks"]["Stop"].append(THEIR_HOOK)
    repo.write(".codex/hooks.json", hooks)
    fork.replace("features.yaml", "hook: {timeout: 10}", "hook: {timeout: 7}")
    fork.commit()
    memsetup("update", repo.root, "--template", fork.root)
    ours, theirs = repo.json(".codex/hooks.json")["hooks"]["Stop"]
    assert (ours["hooks"][0]["timeout"], theirs) == (7, THEIR_HOOK)


def test_copilots_server_moves_to_the_file_that_ours_would_hide(team):
    repo, theirs = team, THEIRS[".mcp.json"]
    repo.write(".github/mcp.json", '{"db": {"command": "true"}}')
    assert "at the top level" in memsetup("update", repo.root, status=1).stderr
    repo.write(".github/mcp.json", theirs)
    memsetup("update", repo.root)
    assert not (repo / ".mcp.json").exists() and agent_findings(repo) == []
    assert list(repo.json(".github/mcp.json")["mcpServers"]) == ["db", "memsetup"]
    memsetup("update", repo.root, "-d", "agents=none")
    assert repo.read(".github/mcp.json") == theirs


def test_a_profile_can_choose_agents(fork, empty_repo):
    fork.write("profiles/team.yaml", "features: [guardian]\nagents: [opencode]\n")
    fork.commit()
    options = ["--template", fork.root, "--profile", "team", "-d", "agents=Copilot"]
    memsetup("init", empty_repo.root, *options)
    assert list(empty_repo.json(".claude/hooks/memhooks/setup.json")["agents"]) == [
        "copilot",
        "opencode",
    ]
    assert (empty_repo / ".opencode/plugins/memsetup.js").exists()


def test_an_unknown_agent_is_refused(empty_repo, template):
    answer = ["-d", "agents=codex,cursor"]
    ours = memsetup("init", empty_repo.root, "--template", template, *answer, status=None)
    plain = copier("copy", "--defaults", *answer, template, empty_repo.root, status=1)
    assert "unknown agent" in ours.stderr and "no agent called cursor" in plain.stderr
    assert empty_repo.files() == {}


OUR_TABLE = f'[mcp_servers.memsetup]\ncommand = "sh"\nargs = ["{toml_server.OUR_ARGUMENT}"]\n'
BLOCK = f"# memsetup: start\n{OUR_TABLE}# memsetup: end\n"
TOOL_TABLE = '[mcp_servers."memsetup".tools.retire]\napproval_mode = "approve"\n'
THEIR_SERVER = "[mcp_servers.memsetup]\ncommand = 'mine'\n"


def servers_in(text):
    return toml_server.value_of(text).get("mcp_servers", {})


@pytest.mark.parametrize("text", ["", "\n", "a = 1", "a = 1\r\n", "\ufeff[b]\nc = 'é'\n\n", "# x"])
def test_a_toml_server_comes_and_goes_without_a_trace(text):
    with_ours = toml_server.with_server(text, BLOCK)
    assert servers_in(with_ours) == servers_in(BLOCK)
    assert toml_server.with_server(with_ours, BLOCK) == with_ours
    assert toml_server.with_server(with_ours, "") == text


def test_our_server_goes_whole_from_among_any_tables_and_all_else_stays():
    chance = random.Random(19)
    ours = [OUR_TABLE, "[mcp_servers.memsetup.env]\nA = '1'\n", TOOL_TABLE]
    theirs = [
        "# The database\n[mcp_servers.db]\ncommand = 'db' # Mine\n",
        "[mcp_servers.memsetup-2]\ncommand = 'other'\n",
        "# Careful\n[profiles.a]\nnote = '''\n[mcp_servers.memsetup]\n'''\n",
        "[[skills.config]]\npath = 'a'\n",
    ]
    for _ in range(100):
        parts = [*chance.sample(ours, chance.randint(1, 3)), *chance.sample(theirs, 3)]
        parts += chance.choice([[], ["# memsetup: start\n", "# memsetup: end\n"]])
        chance.shuffle(parts)
        newline = chance.choice(["\n", "\r\n"])
        text = "".join(parts).replace("\n", newline)
        rest = "".join(part for part in parts if part in theirs).replace("\n", newline)
        assert toml_server.with_server(text, "").rstrip() == rest.rstrip()
        server = servers_in(toml_server.with_server(text, BLOCK))["memsetup"]
        assert server == {**servers_in(text)["memsetup"], **servers_in(BLOCK)["memsetup"]}


@pytest.mark.parametrize(
    "text",
    [
        "mcp_servers = {db = {command = 'db'}}\n",
        "mcp_servers.db.command = 'db'\n",
        "[mcp_servers]\ndb = {command = 'db'}\nmemsetup.enabled = false\n",
        "[mcp_servers.db]\ncommand = 'db'\n" + BLOCK.replace('"sh"', '"bash"') + TOOL_TABLE,
    ],
)
def test_servers_may_be_spelled_in_any_way(text):
    with_ours = toml_server.with_server(text, BLOCK)
    assert servers_in(with_ours)["memsetup"]["command"] == "sh"
    assert servers_in(toml_server.with_server(with_ours, "")) == {"db": {"command": "db"}}


@pytest.mark.parametrize("text", [THEIR_SERVER, "mcp_servers = 1", "not toml"])
def test_toml_that_has_no_place_for_our_server_is_refused(text):
    with pytest.raises(ValueError):
        toml_server.with_server(text, BLOCK)


def test_the_users_own_server_of_our_name_stays():
    assert toml_server.with_server(THEIR_SERVER, "") == THEIR_SERVER


def test_a_block_as_first_written_is_still_found():
    sample = (CHECKOUT / "tests/samples/codex-config.toml").read_text("utf-8")
    assert toml_server.with_server(sample, "") == 'model = "o3"\n'


def test_comments_anywhere_in_json_outlast_an_addition_and_its_removal():
    chance = random.Random(14)
    theirs = {"a": "// text", "tools": {"allowed": ["x"]}, "z": [1, {"b": None}]}
    ours = {**theirs, "tools": {"allowed": ["x", "ours"]}, "hooks": {"Stop": [1]}}
    for _ in range(200):
        lines = json.dumps(theirs, indent=chance.choice([2, "\t"])).split("\n")
        notes = ["", "", ' // a, "b": }', " /* ] */", "\n/* two\nlines */"]
        text = "\n".join(line + chance.choice(notes) for line in lines)
        text = text.replace("\n", chance.choice(["\n", "\r\n"]))
        added = json_edit.edited(text, ours)
        assert json_edit.value_of(added) == ours
        assert json_edit.edited(added, theirs) == text
