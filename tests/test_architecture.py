"""Dependencies run one way: generator, template, runtime; and within the runtime, as declared."""

import ast
import re
import sys

from memsetup.catalog import RUNTIME, Catalog
from repos import CHECKOUT, run

FOLDER = CHECKOUT / "template" / RUNTIME
FEATURES = Catalog(CHECKOUT).features
NETWORK = {"socket", "http", "urllib", "ssl", "asyncio"}


def imports():
    """(the importer's feature or "", the module) for each import in the runtime."""
    for path in FOLDER.rglob("*.py"):
        feature = "/".join(path.relative_to(FOLDER).parts[:-1])
        for node in ast.walk(ast.parse(path.read_bytes(), feature_version=(3, 9))):
            if isinstance(node, ast.Import):
                yield from ((feature, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from ((feature, f"{node.module}.{alias.name}") for alias in node.names)


def test_the_runtime_needs_only_the_standard_library_and_no_network():
    packages = {module.partition(".")[0] for _, module in imports()}
    assert packages - sys.stdlib_module_names == {"memhooks"}
    assert not packages & NETWORK


def test_a_feature_imports_only_what_it_needs():
    edges = {(user, name.split(".")[1]) for user, name in imports() if name.startswith("memhooks.")}
    declared = {(name, need) for name in FEATURES for need in FEATURES[name].get("needs", [])}
    # The plugin's adapter is loaded only where it is shipped, and asks what is shipped with it.
    crossing = {(a, b) for a, b in edges if b in FEATURES and a != b and "plugin" not in (a, b)}
    assert ("triage", "store") in crossing
    assert crossing - declared == set()
    assert not {(b, a) for a, b in declared} & declared


def test_each_runtime_package_is_a_feature():
    assert {path.parent.name for path in FOLDER.glob("*/__init__.py")} == FEATURES.keys()


def test_no_runtime_file_looks_like_jinja():
    """The manifest hashes them through Jinja's include."""
    paths = [*FOLDER.rglob("*.py"), *FOLDER.rglob("*.json"), FOLDER.with_name("mem")]
    assert [path for path in paths if re.search(r"\{[{%#]", path.read_text("utf-8"))] == []


def test_a_prompts_hook_imports_nothing_slow(make_repo):
    repo = make_repo("full")
    code = (
        "import sys; sys.path.append('.claude/hooks')\n"
        "from memhooks.dispatch import answer; from memhooks.project import Project\n"
        "for event in 'UserPromptSubmit', 'Stop':\n"
        '    payload = \'{"hook_event_name": "%s", "prompt": "cart"}\' % event\n'
        "    answer(Project('.'), payload.encode())\n"
        "print(*sys.modules)"
    )
    loaded = set(run(sys.executable, "-IS", "-c", code, cwd=repo.root).stdout.split())
    assert "memhooks.search.index" in loaded
    assert not loaded & {"typing", "dataclasses", "pathlib", "subprocess", "argparse"}
