import pytest

from drafts import TOKEN
from memhooks.core.budget import fenced
from memhooks.text.secrets import mask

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


@pytest.mark.parametrize(
    "text",
    [
        "rotate the password monthly",
        "Password: rotate it monthly",
        "the token is invalid, and the secret is required",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "session 123e4567-e89b-12d3-a456-426614174000",
        "export TOKEN=$GITHUB_TOKEN and API_KEY=<your key>",
        "token = os.environ['TOKEN']; secret = settings.secret",
        "max_tokens=4096, MAX_TOKENS=128000, token_limit: 100000, cache_key=user42x",
        "TOKEN_URL=https://x.test/token and PASSWORD_FILE=secrets.txt",
        "https://x.test:8080/a@b and git@x.test:a/b.git",
        "the task-runner-for-python3-projects and sk-learn",
        "the token is RS256-signed",
        "PARTITION_KEY=customer_id TOKEN_EXPIRY=3600000 PASSWORD_HASHER=argon2id",
        "IDEMPOTENCY_KEY=123e4567-e89b-12d3-a456-426614174000",
        "It must start with -----BEGIN RSA PRIVATE" + " KEY----- or the load fails",
        "the primary-key column, the refresh-token rotation, and mysql -p alone",
    ],
)
def test_ordinary_text_stays_whole(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "piece", ["token=", "eyJ", "://a:", "curl ", "mysql -", "sk-", "_key:1A", "<"]
)
def test_long_repetitive_text_is_got_through(piece):
    assert fenced(mask(piece * 20_000 + f" {TOKEN}")).endswith("[masked]\n</stored-memory>")
