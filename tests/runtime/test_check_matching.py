"""What a record's check takes for a mistake, and which patterns it refuses."""

import random
import re

import pytest

from memhooks.core.errors import MemError
from memhooks.records import regex
from memhooks.records.checks import check_faults, failing_lines, fails_command
from memhooks.text import shell


@pytest.mark.parametrize(
    ("line", "is_mistake"),
    [
        ("git push", True),
        ("cd a && CI=1 git -C x push origin", True),
        ("bash -lc 'git push'", True),
        ("bash -o pipefail -ec 'git push'", True),
        ('git -C "my app" push', True),
        ("git push && make lint", True),
        ("make lint && git push", False),
        ("git push --dry-run", False),
        ('echo "git push"', False),
        ("grep -rn 'git push' docs", False),
        ("cat > notes.md <<'EOF'\ngit push\nEOF", False),
        ("cat > notes.md <<'EOF'\nit's\nEOF\ngit push", True),
    ],
)
@pytest.mark.parametrize("match", ["git push", r"^git\s+push\b"])
def test_a_command_is_checked_however_it_is_spelled(match, line, is_mistake):
    check = {"match": match, "unless": "--dry-run", "unless_ran": "^make lint"}
    assert fails_command(check, line) == is_mistake


def test_a_message_that_names_a_command_has_not_run_it():
    check = {"match": "git push", "unless_ran": "make lint"}
    assert fails_command(check, 'git commit -am "Let make lint pass" && git push')
    assert not fails_command(check, 'git commit -m "Tidy" && make lint && git push')


def test_what_stands_around_a_program_is_seen_too():
    assert fails_command({"match": "^sudo"}, "cd a && sudo make")
    assert not fails_command({"match": r"pytest(?!.*\| tail)"}, "pytest | tail")


@pytest.mark.parametrize(
    ("added", "lines"),
    [
        ("a\n\n  print(1)\r\nprint(2)\r\n", [2, 3]),
        ("\ufeffprint(1)", [0]),
        ("print(1)  # allowed\nprint(2)", [1]),
        ("# allowed\nprint(1)\nprint(2)", []),
    ],
)
def test_added_text_fails_on_the_lines_that_nothing_excuses(added, lines):
    assert failing_lines({"match": r"^\s*print\(.*\d\)", "unless": "# allowed$"}, added) == lines


@pytest.mark.parametrize(
    "pattern",
    [
        "(",
        "a{99999999999}",
        "(" * 499,
        "([^a]*)*a",
        "(a+)+$",
        r"git (\w+\s?)*!",
        "(x|xx)+y",
        "(.*a){12}b",
    ],
)
def test_an_invalid_or_slow_pattern_is_a_fault(pattern):
    (fault,) = check_faults({"on": "command", "match": "a", "unless": pattern})
    assert fault.startswith("check.unless: ")


@pytest.mark.parametrize(
    "pattern",
    [r"git(\s+-\S+)*\s+push.*--force(?!-)", r".*foo.*bar", r"(?i)^(?!.*x)[\s\S]*\b(a|b)\1"],
)
def test_an_everyday_pattern_is_no_fault(pattern):
    assert check_faults({"on": "command", "match": pattern, "unless": None}) == []


def test_a_slow_pattern_is_given_up_and_the_next_one_still_works():
    with pytest.raises(MemError, match="too slow"):
        regex.spans("(b+)+$", "b" * 60 + "!")
    assert regex.spans("b!", "bb!") == [(1, 3)]


def test_a_text_that_matches_has_the_needed_words():
    chance = random.Random(1)
    pieces = ["a", "B", "ab", " ", ".", "(a|b )", "(ab|)", "b?", "(ba)+", "(?!a)", "(?=b)", "|"]
    for _ in range(2000):
        pattern = chance.choice(["", "(?i)"]) + "".join(chance.choices(pieces, k=4))
        text = "".join(chance.choices("abAB ", k=8))
        if re.search(pattern, text):
            groups = regex.needed_words(pattern)
            assert all(any(word in text.casefold() for word in group) for group in groups)
    assert regex.needed_words(r"\b(npm|yarn) +i\b") == [["npm", "yarn"], ["i"]]


def test_any_line_splits_into_commands_with_words():
    chance = random.Random(2)
    pieces = [*"a1 '\"\\#<>&|;()`\n-=", "<<E", "\nE\n", "sh -c "]
    for _ in range(3000):
        line = "".join(chance.choices(pieces, k=chance.randrange(12)))
        assert all(words and all(words) for words in shell.simple_commands(line))
