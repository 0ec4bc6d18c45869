"""Dependencies run one way: generator, template, runtime; and within the runtime, as declared."""

import ast
import graphlib
import re
import sys

import pytest

from memhooks import api
from memsetup.catalog import Catalog
from repos import CHECKOUT, run

FOLDER = CHECKOUT / "src/memhooks"
FEATURES = Catalog(CHECKOUT).features
CLIENT_WORDS = (
    "tool_(name|input|response|use|result)|hook_event_name|hookSpecificOutput|additionalContext|"
    "systemMessage|permissionDecision|transcript_path|last_assistant_message|stop_hook_active|"
    "file_path|Bash|PowerShell|Write|Edit|Read|apply_patch|(CLAUDE|GEMINI|CODEX|COPILOT)_[A-Z_]+"
)
FACE = "memhooks.api"
NETWORK = {"socket", "http", "urllib", "ssl", "asyncio"}


def imports(folder=FOLDER, version=(3, 9)):
    """(the importer, the name) for each import, also in a function or for types alone."""
    for path in folder.rglob("*.py"):
        parts = path.relative_to(folder.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes(), feature_version=version)):
            if isinstance(node, ast.Import):
                yield from ((".".join(parts), alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = [*(parts[: -node.level] if node.level else ()), node.module]
                names = (".".join(filter(None, [*base, alias.name])) for alias in node.names)
                yield from ((".".join(parts), name) for name in names)


def part_of(module):
    """The catalogue's entry that brings a module; "" for what every set-up has."""
    path = module.removeprefix("memhooks.").replace(".", "/") + "/"
    for name, feature in FEATURES.items():
        if path.startswith((f"features/{name}/", *feature.get("code", []))):
            return name
    return ""


def test_the_runtime_needs_only_the_standard_library_and_no_network():
    packages = {module.partition(".")[0] for _, module in imports()}
    assert packages - sys.stdlib_module_names == {"memhooks"}
    assert not packages & NETWORK


def test_a_feature_imports_only_what_it_needs():
    edges = {(part_of(user), part_of(name)) for user, name in imports() if user != FACE}
    declared = {(name, need) for name in FEATURES for need in FEATURES[name].get("needs", [])}
    # The plugin's adapter is loaded only where it is shipped, and asks what is shipped with it.
    crossing = {(a, b) for a, b in edges if b and a != b and "plugin" not in (a, b)}
    assert ("triage", "store") in crossing
    # What every set-up has reaches for the memory's code only where there is a memory.
    assert crossing - declared == {("", "access")}
    assert not {(b, a) for a, b in declared} & declared


def test_the_generator_and_the_benchmarks_know_only_the_runtimes_face():
    outside = [*imports(CHECKOUT / "src/memsetup", None), *imports(CHECKOUT / "benchmarks", None)]
    used = {name for _, name in outside if name.startswith("memhooks")}
    assert used == {f"{FACE}.{name}" for name in api.__all__}
    assert [name for user, name in imports() if user == FACE and ".features." in name] == []
    assert [user for user, name in imports() if name.startswith(FACE)] == []


@pytest.mark.parametrize("depth", [2, 9], ids=["rooms", "modules"])
def test_no_import_goes_round_in_a_circle(depth):
    def unit(name):
        parts = name.removesuffix(".__init__").split(".")
        path = CHECKOUT.joinpath("src", *parts)
        is_module = parts[-1].islower() and (path.is_dir() or path.with_suffix(".py").is_file())
        return ".".join((parts if is_module else parts[:-1])[:depth])

    order = graphlib.TopologicalSorter()
    for user, name in [*imports(), *imports(CHECKOUT / "src/memsetup", None)]:
        if name.startswith(("memhooks.", "memsetup.")) and unit(user) != unit(name):
            order.add(unit(user), unit(name))
    assert len(list(order.static_order())) > 20


def test_the_engines_know_no_feature_no_client_and_no_command_line():
    above = ("memhooks.features", "memhooks.hosts", "memhooks.cli", "memhooks.dispatch")
    engines = ("memhooks.search", "memhooks.detection", "memhooks.documents", "memhooks.text")
    assert [(a, b) for a, b in imports() if a.startswith(engines) and b.startswith(above)] == []


def test_only_the_hosts_know_a_client():
    """A client's keys, tool names and variables, as strings in any other room's code."""
    found = [
        f"{path.relative_to(FOLDER)}:{node.lineno}: {node.value}"
        for path in FOLDER.rglob("*.py")
        if "hosts" not in path.parts
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and re.fullmatch(CLIENT_WORDS, str(node.value))
    ]
    assert found == []
    assert re.search(f'"({CLIENT_WORDS})"', (FOLDER / "hosts/claude.py").read_text("utf-8"))
    # The plugin is Claude Code's own form of a set-up.
    users = {user for user, name in imports() if re.match(r"memhooks.hosts.(claude|codex)", name)}
    assert {user for user in users if not re.search("hosts|plugin|api", user)} == set()


def test_each_feature_package_is_in_the_catalogue():
    packages = {path.parent.name for path in FOLDER.glob("features/*/__init__.py")}
    assert packages == FEATURES.keys() - {"search"}  # That part is only code.


def test_no_runtime_file_looks_like_jinja_or_like_a_sections_heading():
    """Jinja's include puts them into the runtime file."""
    paths = [path for path in FOLDER.rglob("*") if path.suffix in (".py", ".json", ".md")]
    assert [path for path in paths if re.search(r"\{[{%#]|\n#### ", path.read_text("utf-8"))] == []


def test_a_prompts_hook_imports_nothing_slow(make_repo):
    repo = make_repo("full")
    code = (
        f"import sys; sys.path.append({str(FOLDER.parent)!r})\n"
        "from memhooks.dispatch import answer; from memhooks.core.project import Project\n"
        "from memhooks.hosts import host_of_hook\n"
        "for event in 'UserPromptSubmit', 'Stop':\n"
        '    payload = \'{"hook_event_name": "%s", "prompt": "cart"}\' % event\n'
        "    answer(Project('.'), payload.encode(), host_of_hook([]))\n"
        "print(*sys.modules)"
    )
    run(sys.executable, "-IS", "-c", code, cwd=repo.root)  # The first asks git for the documents.
    loaded = set(run(sys.executable, "-IS", "-c", code, cwd=repo.root).stdout.split())
    assert "memhooks.features.store.hooks" in loaded
    assert not loaded & {"typing", "dataclasses", "pathlib", "subprocess", "argparse"}
