"""With MEMSETUP_WINE_PYTHON set, each rendered project's runtime runs on that Windows Python.

Wine has no `sh`, so the launcher stays outside, and is given a script as its remembered Python.
"""

import os
import re
import tempfile
from pathlib import Path

PYTHON = os.environ.get("MEMSETUP_WINE_PYTHON")
STARTER = Path(__file__).with_name("wine-python")
TEMPORARY = os.path.realpath(tempfile.gettempdir())
# Why a test cannot run under Wine: the parts of the names of such tests.
OUT_OF_REACH = {
    "Wine shows a symbolic link as the file that it leads to": ["link"],
    "the test limits or replaces the process that the launcher starts": [
        "full_disk",
        "test_launcher.py",
    ],
    "the test shares a lock, a terminal, a path or an index with a Linux program": [
        *("real_memory_server", "through_its_server", "held_lock", "editor_", "an_edit_changes"),
        *("changed_since_it_was_read", "imports_nothing_slow", "test_review_screen.py"),
    ],
    "Wine has no git": [
        *("another_branchs_state", "saves_the_position", "slow_git", "all_three_tiers"),
        *("what_has_changed_since", "key_file", "untracked_file", "shows_its_branch"),
        *("tag_and_a_consequence", "items_give_the_reason", "gives_the_author", "prime_stays"),
        *("its_task_and_its_branch", "renamed_file", "state_has_the_decisions", "sample_of_two"),
        *("logs_the_change", "counts_its_existing_lines", "moves_back[from", "hidden_namesake"),
        "history_keeps_the_losers",
    ],
    "Wine starts a process too slowly for a second pattern in one hook": ["still_recalled[bad0"],
}


def reason_to_skip(test):
    return next((why for why, parts in OUT_OF_REACH.items() if any(p in test for p in parts)), "")


def as_sent(value):
    """A hook's input, with its paths as a client on Windows spells them."""
    if isinstance(value, dict):
        return {key: as_sent(part) for key, part in value.items()}
    is_path = PYTHON and isinstance(value, str) and value.startswith(TEMPORARY)
    return "Z:" + value.replace("/", "\\") if is_path else value


def as_read(output):
    """The runtime's output, with its paths as the tests outside Wine spell them."""
    if not PYTHON:
        return output
    return re.sub(r"Z:((?:[\\/]+[^\\/\s\"']+)+)", lambda m: re.sub(r"[\\/]+", "/", m[1]), output)
