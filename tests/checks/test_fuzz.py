"""No file, however damaged, stops the checks."""

import json
import os
import random

import pytest

from checks.catalogue import BROKEN, SOUND
from checks.faults import write_record
from checks.setups import write_files
from memsetup.checks import check_repo
from memsetup.checks.output import FORMATS

SEEDS = range(int(os.environ.get("MEMSETUP_FUZZ_SEEDS", "2")))
TEXTS = [
    *[
        "",
        " ",
        "\0",
        "\ud800",
        "\n",
        "(",
        "[",
        "\\",
        "*",
        "'",
        "..",
        "/",
        "~nobody/a.md",
        "a" * 5000,
    ],
    *["sh ./\0.sh", "sh ./\ud800.sh", "./" + "a" * 300, "a{99999999999}", "[z-a]", "command"],
]
VALUES = [None, True, 0, -1, 1.5, 1e308, 10**400, [], {}, [[]], [None], [{}], {"": {}}, *TEXTS]
SNIPPETS = [
    *[
        b"\0",
        b"\xff",
        b"\r",
        b"\n",
        b"\t",
        b'"',
        b"{",
        b"]",
        b",",
        b": ",
        b"---\n",
        b"```",
        b"1e999",
    ],
    *[b"<!-- CORE -->", b"<!--", b" @", b" @./\0.md ", b" @~\0 ", b" &a [*a]", b"? [a]\n", b"!!x "],
    *[b"[" * 3000, b"9" * 5000, b'"\\UFFFFFFFF"', b"\n<<<<<<< a\n>>>>>>> b\n", b" @" + b"a" * 300],
]


def with_a_wrong_value(value, rng):
    if not value or not isinstance(value, dict | list) or rng.random() < 0.15:
        return rng.choice(VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value, dict) and rng.random() < 0.1:
        value[rng.choice(TEXTS)] = value.pop(key)
    else:
        value[key] = with_a_wrong_value(value[key], rng)
    return value


def damaged(content, rng):
    if rng.random() < 0.7:
        try:
            return json.dumps(with_a_wrong_value(json.loads(content), rng)).encode()
        except ValueError:
            pass
    start = rng.randint(0, len(content))
    return content[:start] + rng.choice(SNIPPETS) + content[start + rng.choice([0, 0, 1, 50]) :]


def check_with_damage(root, path, rng):
    original = path.read_bytes()
    path.write_bytes(damaged(original, rng))
    findings = check_repo(root)
    assert all(finding.line >= 1 for finding in findings)
    for render in FORMATS.values():
        render(findings).encode()
    path.write_bytes(original)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_set_up_gives_findings_and_no_crash(tmp_path, seed):
    rng = random.Random(seed)
    for number, setup in enumerate([*BROKEN, *SOUND]):
        root = write_files(tmp_path / str(number), setup.files)
        for name in [*setup.files] * 4:
            check_with_damage(root, root / name, rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_render_gives_findings_and_no_crash(make_repo, seed):
    rng = random.Random(seed)
    repo = make_repo("full")
    repo.configure({"check": {"ignore": ["hook-if"]}, "triage": {"thresholds": {"runbook": 0.5}}})
    rendered = ("setup.json", "manifest.json")
    names = [name for name in repo.files() if "memhooks/" not in name or name.endswith(rendered)]
    for name in names + [name for name in names if name.endswith(".json")] * 3:
        check_with_damage(repo.root, repo / name, rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_record_gives_findings_and_no_crash(empty_repo, seed):
    rng = random.Random(seed)
    empty_repo.write(".claude/hooks/memhooks/setup.json", {"features": ["store"], "handlers": {}})
    record = write_record(empty_repo, related_files=["a"], record_status="active", confidence=1)
    for _ in range(150):
        check_with_damage(empty_repo.root, record, rng)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("CLAUDE.md", b"Read %s now.\n"),
        (".claude/agents/helper.md", b"---\nname: %s\n---\n"),
        (".claude/agents/helper.md", b"---\n%s\n---\n"),
        (".claude/memory-config.json", b'{"retrieval": {"max_inject": %s}}'),
        (".claude/settings.json", b'{"hooks": {"Stop": [{"hooks": [{"timeout": %s}]}]}}'),
    ],
)
def test_no_snippet_stops_a_reader(tmp_path, name, content):
    nested = [b'{"a":' * depth + b"1" + b"}" * depth for depth in range(900, 1001, 20)]
    for snippet in [*SNIPPETS, *nested, *(json.dumps(value).encode() for value in VALUES)]:
        check_repo(write_files(tmp_path, {name: content % snippet}))
