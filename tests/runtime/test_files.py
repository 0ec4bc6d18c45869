"""What Windows does differently with files. Each script runs on the hooks' own Python."""

import sys

import pytest

import wine
from repos import CHECKOUT, run

# A second process holds the file, or the lock, until it has been waited for.
BESIDE_A_HOLDER = """
import subprocess, sys, time
sys.path.insert(0, sys.argv[1])
from memhooks.core import files

def holding(statement):
    code = f'''
import sys
sys.path.insert(0, sys.argv[1])
from memhooks.core import files
with {statement}:
    print(flush=True)
    sys.stdin.read()
'''
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    holder = subprocess.Popen([sys.executable, "-c", code, sys.argv[1]], **pipes)
    holder.stdout.readline()
    waits = []
    time.sleep = lambda seconds: (waits.append(seconds), holder.stdin.close(), holder.wait())
    return waits
"""


@pytest.fixture
def script(tmp_path):
    def output_of(code):
        python = wine.STARTER if wine.PYTHON else sys.executable
        return run(python, "-c", BESIDE_A_HOLDER + code, CHECKOUT / "src", cwd=tmp_path).stdout

    return output_of


def test_a_held_lock_is_waited_for(script):
    code = """
waits = holding("files.Lock('./lock')")
with files.Lock("./lock"):
    print(len(waits) > 0)
"""
    assert script(code).strip() == "True"


def test_a_file_that_a_reader_holds_is_replaced(script, tmp_path):
    (tmp_path / "record").write_text("old")
    code = """
waits = holding("open('record')")
files.write_text("./record", "new")
print(bool(waits) == (sys.platform == "win32"))
"""
    assert script(code).strip() == "True"
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("record", "new")]
