import sys
from pathlib import Path

import pytest

from checks.faults import DRAFT
from drafts import TOKEN
from memhooks.core.budget import fenced
from memhooks.text import false_alarms, secrets
from memhooks.text.secrets import mask
from repos import CHECKOUT, run

BODY = "q7Zp2Lx9Vb4Nc8Md1Kf6Hg3J"
SECRETS = [
    ("use {} now", TOKEN),
    ("令牌{}令牌", TOKEN),
    ("id {}", "AKIA" + "Q7ZP2LX9VB4NC8MD"),
    ("{}", "sk-" + "ant-api03-" + BODY),
    ("{}", "xoxb" + "-1234567890-" + BODY),
    ("{}", "sk_" + "live_" + BODY),
    ("{}", "eyJ" + f"{BODY}.{BODY}.{BODY}"),
    ("export TOKEN={}", "plainword"),
    ("export DB_PASSWORD='{}' # prod", "correct horse"),
    ("AWS_SECRET_ACCESS_KEY = {}", BODY + "/x+"),
    ('{{"api_key": "{}"}}', BODY),
    ('{{\\"clientSecret\\":\\"{}\\"}}', BODY),
    ("password: {}", "hunter2000"),
    ("the password is {}", "hunter2000"),
    ("\x1b[32m{}\x1b[0m", TOKEN),
    ("a\\n{}", "sk-" + "proj-" + BODY),
    ("API key: {}", BODY),
    ("**Password:** {}", "hunter2000"),
    ("secretKey: {}", BODY),
    ("run --api-key {}", BODY),
    ("curl -s -u me:{} x.test", "hunter"),
    ("mysql -u root -p{} shop", "hunter"),
    ("ALTER ROLE a PASSWORD '{}';", "hunter"),
    ("POSTGRES_PASSWORD: {}", "supersecret"),
    ("DB_PASSWORD='{}'", "*Xk29aa"),
    ("AWS_SECRET_ACCESS_KEY={}", "/" + BODY),
    ("STRIPE_KEY={}", BODY),
    ("login --token {}", BODY),
    ("postgres://app:{}@db/shop", "p@ss1"),
    ("Authorization: Bearer {}", BODY),
    ("https://x.test/?access_token={}", BODY),
    ("-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n-----END RSA PRIVATE KEY-----", BODY),
]


@pytest.mark.parametrize(("text", "secret"), SECRETS)
def test_a_secret_is_masked_once(text, secret):
    masked = mask(text.format(secret))
    assert secret not in masked
    assert masked.count("[masked]") == 1
    assert mask(masked) == masked


def test_ordinary_text_stays_whole():
    lines = Path(__file__).with_name("innocent_texts.txt").read_text("utf-8").splitlines()
    texts = [line.replace("¶", "\n") for line in lines]
    assert [text for text in texts if mask(text) != text] == []


def test_each_shape_hides_a_random_value():
    lines = (CHECKOUT / "benchmarks/masking_data/shapes.txt").read_text("utf-8").splitlines()
    values = {"w": [BODY], "p": [BODY, "k#9V!x2$Lq&7^Zm@4Rt*"]}
    texts = [
        line[2:].replace("¶", "\n").replace("@@", value, 1)
        for line in lines
        for value in values.get(line[0], [])
    ]
    leaks = [
        text
        for text in texts
        if any(part in mask(text) for part in ("q7Zp", "Hg3J", "k#9V", "4Rt*"))
    ]
    # Nothing in this command says that its last word is a secret.
    assert leaks == [f"mc alias set prod https://s3.test admin {BODY}"]


def test_a_key_names_its_value_and_what_was_masked_is_told_without_it():
    draft = {
        "steps": ["ok", f"run --api-key {BODY}"],
        "env": {"name": "DB_PASSWORD", "value": "hunter2000"},
    }
    assert secrets.mask_all(draft) == {
        "steps": ["ok", "run --api-key [masked]"],
        "env": {"name": "DB_PASSWORD", "value": "[masked]"},
    }
    assert secrets.describe(draft) == [
        "steps[1] (the value of api-key)",
        "env.value (the value of DB_PASSWORD)",
    ]
    assert secrets.describe({"password": "hunter2000"}) == ["password (the value of password)"]


def test_a_person_marks_a_false_alarm_and_the_model_cannot(make_repo):
    repo = make_repo("full")
    content = DRAFT["content"] | {"reason": f"The fixture's token is {BODY}"}

    def save(title):
        done = repo.agent("create", repo.draft(DRAFT | {"title": title, "content": content}))
        [path] = (repo / "_memory/preferences").glob(f"{title}*")
        return done.stderr, path.read_text("utf-8")

    warning, record = save("first")
    assert BODY not in warning + record
    assert "content.reason" in warning
    assert "mem not-secret" in warning
    assert "for people" in repo.agent("not-secret", BODY, status=1).stderr
    repo.mem("not-secret", content["reason"])
    assert BODY not in repo.read(".claude/not-secrets.txt")
    warning, record = save("second")
    assert "masked" not in warning
    assert BODY in record
    repo.mem("not-secret", "--undo", BODY)
    assert BODY not in save("third")[1]


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.upper().replace("\n", " \r\n")]
)
def test_the_first_format_of_the_false_alarms_still_counts(empty_repo, saved):
    sample = (CHECKOUT / "tests/samples/not-secrets-1.txt").read_text("utf-8")
    empty_repo.write(".claude/not-secrets.txt", saved(sample))
    false_alarms.follow(str(empty_repo.root))
    assert mask("password: sample2000, token=" + BODY) == "password: sample2000, token=[masked]"


def test_text_without_a_secret_is_masked_without_a_pattern():
    code = (
        f"import sys; sys.path.append({str(CHECKOUT / 'src')!r});"
        "from memhooks.text.secrets import mask;"
        "mask('Refresh the token in src/auth/session_store.py'); print('re' in sys.modules)"
    )
    assert run(sys.executable, "-IS", "-c", code).stdout == "False\n"


@pytest.mark.parametrize(
    "piece", ["token=", "eyJ", "://a:", "curl ", "mysql -", "sk-", "_key:1A", "<"]
)
def test_long_repetitive_text_is_got_through(piece):
    assert fenced(mask(piece * 20_000 + f" {TOKEN}")).endswith("[masked]\n</stored-memory>")
