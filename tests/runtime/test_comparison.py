"""Whether two memories say the same, or the opposite."""

import pytest

import drafts
from memhooks.records.comparison import DIFFERENT, OPPOSED, SAME, relation
from memhooks.records.record import Record


def relations(pair):
    first, second = pair.split(" | ")
    return {relation(first, second), relation(second, first)}


@pytest.mark.parametrize(
    "pair",
    [
        "Support Python 3.10 | Minimum Python is 3.11",
        "We must support Python 3.10 and up | Python 3.11 is the minimum version",
        "Target Node 18 | Require node >= 20, because of fetch",
        "Pin Django to 4.2 | Upgrade to Django 5.0",
        "Use Postgres for billing | Use SQLite for billing",
        "Billing uses Postgres | Switch to MySQL for billing",
        "Store sessions in Redis | Sessions are stored in Postgres",
        "Use pnpm instead of npm | Use npm",
        "Prefer tabs over spaces | Use spaces, not tabs",
        "Use argparse for the CLI | Never use argparse",
        "Always squash commits | Don’t squash commits",
        "Deploy on Fridays | No deploys on Fridays",
        "The request timeout is 30 seconds | Request timeout is 60s",
        "Max line length is 88 | Limit line length to 100 characters",
        "Uploads are limited to 10 MB | The maximum upload size is 25MB",
        "Keep Java 11 compatibility | Require Java 17",
        "Use Jest for unit tests | Use Vitest for tests",
        "Use tabs for indentation | Indent with spaces",
        "The package manager is pnpm | Use yarn as the package manager",
        "Always use single quotes | Always use double quotes",
        "Enable strict mode | Disable strict mode",
        "Indent with 2 spaces | Indent with 4 spaces",
        "Move the job queue from SQLite to Postgres | Move the job queue from Postgres to SQLite",
        "always squash | never squash",
        "Always retry failed payments | Never retry failed payments",
        "Replace moment with dayjs | Replace dayjs with moment",
        "Run the linter before the tests | Run the tests before the linter",
        "Run migrations before a deploy | Run migrations after a deploy",
        "Build the image with the cache | Build the image without the cache",
        "Squash feature branches on main | Squashing feature branches on main is forbidden",
        "Die Queue von SQLite nach Postgres umziehen | Die Queue von Postgres nach SQLite umziehen",
        "Alte Migrationen bearbeiten | Alte Migrationen nicht bearbeiten",
    ],
)
def test_these_contradict(pair):
    assert relations(pair) == {OPPOSED}


@pytest.mark.parametrize(
    "pair",
    [
        "Support Python 3.11 | Minimum Python is 3.11.2",
        "Support Python 3.10 | Support Node 20",
        "Use Python 3.9 for the hooks | Use Python 3.12 for the generator",
        "SQLite 3.35 added RETURNING | SQLite 3.25 can rename columns",
        "Do not support Python 3.8 | Minimum Python is 3.11",
        "Use Postgres for billing | Use Postgres for search",
        "Use Postgres for billing | Use Redis for sessions",
        "Use Postgres for billing | Use Postgres 16 for billing",
        "Use click for the admin tool | Never use click in the importer",
        "Use pnpm instead of npm | Never use npm",
        "Stripe allows 100 requests a second | GitHub allows 5000 requests an hour",
        "The connect timeout is 5 seconds | The read timeout is 30 seconds",
        "ADR 12: logging | ADR 13: logging",
        "Use pytest for unit tests | Use Playwright for browser tests",
        "The API is slow on Mondays | The API is rate limited",
        "Never force push | Never push to main",
    ],
)
def test_these_do_not(pair):
    assert OPPOSED not in relations(pair)


@pytest.mark.parametrize(
    "pair",
    [
        "Never commit secrets | Secrets must never be committed",
        "Don't squash commits | Never squash commits",
        "Use pnpm, never npm | Use pnpm instead of npm",
        "Before a push, run ruff and mypy | Before a push, run mypy and ruff",
        "Move the queue from SQLite to Postgres | We moved the queue to Postgres from SQLite",
        "Deploy with Helm on Fridays | On Fridays, deploy with Helm",
    ],
)
def test_these_say_the_same(pair):
    assert relations(pair) == {SAME}


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("We decided to move the job queue from SQLite to Postgres.", SAME),
        ("We decided to move the job queue from Postgres to SQLite.", OPPOSED),
        ("We decided to use Redis for the job queue.", OPPOSED),
        ("The job queue retries three times.", DIFFERENT),
    ],
)
def test_a_sentence_against_a_whole_record(said, expected):
    title = "Move the job queue from SQLite to Postgres"
    content = {"decision": f"{title}.", "alternatives": [{"option": "Redis"}]}
    record = Record("", drafts.record(title=title, content=content, id="a"), False)
    assert relation(said, record) == expected
