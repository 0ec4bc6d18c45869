"""Which files a shell command reads."""

import os
import random
import shlex

import pytest

from memhooks.recall.shell_reads import MOST_FILES, files_read


@pytest.fixture
def read(tmp_path):
    for name in ("a.py", "b.py", "src/c.py", "My Docs/it's é.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return lambda command: [
        os.path.relpath(path, tmp_path) for path in files_read(command, str(tmp_path))
    ]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat a.py b.py a.py", ["a.py", "b.py"]),
        ("sed -n '1,200p' src/c.py", ["src/c.py"]),
        ("nl -ba a.py | sed -n 1,20p", ["a.py"]),
        ("head -n 5 a.py && tail -5 ./b.py; ls src/c.py", ["a.py", "b.py"]),
        ("cd src && cat c.py ../a.py", ["src/c.py", "a.py"]),
        ("bash -lc 'cat a.py'", ["a.py"]),
        ("LC_ALL=C /usr/bin/grep -n -A 3 a.py b.py", ["b.py"]),
        ("rg -e a.py b.py", ["b.py"]),
        ("cat a.py > b.py 2>&1", ["a.py"]),
        ("cat <a.py", ["a.py"]),
        ("cat \\\n a.py # not b.py", ["a.py"]),
        ("echo $(cat a.py)", ["a.py"]),
        ('cat "My Docs/it\'s é.md"', ["My Docs/it's é.md"]),
        ("cat My\\ Docs/it\\'s\\ é.md", ["My Docs/it's é.md"]),
        ("Get-Content -Path a.py", ["a.py"]),
        ("cat > b.py <<'END'\ncat src/c.py isn't run\nEND\ncat 'a.py'", ["a.py"]),
        ("echo 'cat a.py'; rm b.py; python a.py", []),
        ("cat missing.py src $FILE", []),
    ],
)
def test_a_command_reads_these_files(read, command, expected):
    assert read(command) == expected


def test_any_quoted_name_is_found_and_no_text_raises(tmp_path):
    chance = random.Random(1)
    for _ in range(300):
        name = "f" + "".join(chance.choices("a '\"\\$`;|&<>()#\té用", k=6))
        (tmp_path / name).touch()
        assert files_read(f"cat {shlex.quote(name)}", str(tmp_path)) == (str(tmp_path / name),)
        assert files_read(f"cat \0{name[1:]} <<", str(tmp_path)) == ()


def test_a_long_list_is_cut(tmp_path):
    names = [f"{number}.py" for number in range(50)]
    for name in names:
        (tmp_path / name).touch()
    assert len(files_read("cat " + " ".join(names), str(tmp_path))) == MOST_FILES
