"""A matcher is a JavaScript regular expression, so Node.js is the judge of what is one."""

import json
import random

from checks.setups import after_bash
from memsetup.checks import check_repo
from repos import run

PIECES = r"a z 9 - . * + ? | ( ) [ ] [^ { } {2} {,2} (?: (?= (?# (?> \w \d \. \- \k \x41"
JUDGE = """console.log(JSON.stringify(JSON.parse(fs.readFileSync(0)).map(pattern => {
  try { return !!new RegExp(pattern) } catch { return false } })))"""


def test_check_and_javascript_agree_on_what_is_a_regular_expression(outside_program, tmp_path):
    chance, pieces = random.Random(19), PIECES.split()
    patterns = ["." + "".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(300)]
    patterns += [r"^[\w-.]+$", r"[a-\d]", "[z-a]", "[^]", "[]", "a++", r"[\x2d-9]"]
    judged = run(outside_program("node"), "-e", JUDGE, stdin=json.dumps(patterns)).stdout
    setup = after_bash("many", "")
    (groups,) = next(iter(setup.files.values()))["hooks"].values()
    groups[:] = [{**groups[0], "matcher": pattern} for pattern in patterns]
    refused = {found.cause for found in check_repo(setup.write(tmp_path))}
    wrong = [
        pattern
        for pattern, is_valid in zip(patterns, json.loads(judged), strict=True)
        if is_valid == (f"`{pattern}` is not a regular expression." in refused)
    ]
    assert wrong == []
