"""`mem review`, and the commands that read documents and git."""

import json
import shlex

import pytest

import drafts
from drafts import service
from memhooks.core.errors import MemError
from memhooks.core.project import Project
from memhooks.features.store import review
from memhooks.features.store.service import SimilarError
from memhooks.records.contradictions import contradicted_by
from memhooks.records.from_text import content_from_text
from memhooks.records.record import Record
from memhooks.records.store import Store

ADR = "docs/adr/0001-use-kafka.md"
ADR_TEXT = "# Use Kafka for orders\n\nStatus: accepted\n\n## Decision\n\nSee `src/orders.py`.\n"


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def stated(text, category="decision", **fields):
    content = content_from_text(category, text)
    return {"category": category, "title": text, "tags": ["a"], "content": content, **fields}


def save(repo, *arguments, private=False, **fields):
    return service(repo).create(stated(*arguments, **fields), private)["id"]


def due(repo):
    return {kind: set(ids) for kind, ids in service(repo).review().ids().items() if ids}


def contradict(first, second):
    one, other = (Record("", stated(text, id="x"), False) for text in (first, second))
    assert bool(contradicted_by(one, [other])) == bool(contradicted_by(other, [one]))
    return bool(contradicted_by(one, [other]))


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
    ],
)
def test_these_contradict(pair):
    assert contradict(*pair.split(" | "))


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
    assert not contradict(*pair.split(" | "))


def test_a_pair_is_settled_by_the_printed_command_or_by_confirming_both(repo):
    old, new = save(repo, "Support Python 3.10"), save(repo, "Minimum Python is 3.11", "constraint")
    assert due(repo) == {"contradiction": {old, new}}
    text = repo.mem("review").stdout
    assert text.startswith("contradiction (2):\n- ") and f"It seems to contradict {old}." in text
    repo.mem(*shlex.split(text.splitlines()[3])[1:])
    [retired] = due(repo).pop("retired")
    assert list(due(repo)) == ["retired"]
    service(repo).move(retired, "restore")
    repo.mem("confirm", old)
    repo.mem("confirm", new, "mistyped", status=1)
    assert list(due(repo)) == ["contradiction"]
    assert repo.mem("confirm", old, new).stdout.count("Confirmed ") == 2
    assert due(repo) == {}


def test_rivals_are_found_through_later_successors(repo):
    first = save(repo, "Queue one")
    left, right = (save(repo, title, supersedes=first) for title in ("Kafka", "RabbitMQ"))
    later = save(repo, "NATS", supersedes=left)
    assert due(repo)["rivals"] == {later, right}


def test_a_reversal_stops_a_careful_save_until_it_supersedes(repo):
    old = save(repo, "We support Python 3.10 on every customer's long-term Ubuntu servers")
    draft = stated("Minimum Python is 3.11", "constraint")
    with pytest.raises(SimilarError, match=f"{old}.*supersedes"):
        service(repo).create(draft, unless_similar=True)
    service(repo).create({**draft, "supersedes": old}, unless_similar=True)
    assert due(repo) == {"retired": {old}}


def test_items_give_the_reason_the_file_the_command_and_the_end(repo):
    repo.write("src/orders.py", "def place_order(): ...\n")
    repo.write("src/cart.py", "class Cart: ...\n")
    repo.write(ADR, ADR_TEXT)
    moved = save(repo, "Carts hold cents", related_files=["src/cart.py"])
    capture = service(repo).create(stated("Rough words"), private=True)
    marks = {"unreviewed": True, "expires_at": "2999-01-01T00:00:00Z"}
    repo.write(capture["path"], repo.json(capture["path"]) | marks)
    repo.commit()
    repo.git("mv", "src/cart.py", "src/basket.py")
    repo.git("rm", "-q", "src/orders.py")
    commit = repo.commit()
    store = Store(Project(str(repo.root)))
    stale, renamed, rough = review.items(store)
    assert (stale["kind"], stale["file"], stale["command"]) == ("stale", ADR, f"mem confirm {ADR}")
    assert f"src/orders.py was deleted in {commit[:10]}" in stale["reason"]
    assert (renamed["id"], renamed["kind"]) == (moved, "moved")
    assert (rough["kind"], rough["ends_at"]) == ("unreviewed", marks["expires_at"])
    assert review.items(store, personal=False) == [stale, renamed]
    assert repo.mem_json("review", "--all") == [stale, renamed, rough]
    assert "It ends on 2999-01-01." in repo.mem("review").stdout
    assert service(repo).show(moved)["marks"][0]["now"] == "src/basket.py"


def test_show_gives_the_author_and_can_be_sent_back_as_a_draft(repo):
    record_id = save(repo, "Carts hold cents")
    assert "provenance" not in service(repo).show(record_id)
    commit = repo.commit()
    shown = json.loads(repo.mem("show", record_id).stdout)
    assert (shown["provenance"]["author"], shown["provenance"]["commit"]) == ("Test", commit)
    assert service(repo).update(record_id, {**shown, "title": "Cents"})["times_updated"] == 1


def test_documents_are_read_by_every_reader_and_refused_by_every_writer(repo):
    repo.write("src/orders.py", "")
    repo.write(ADR, ADR_TEXT)
    citing = save(repo, "Totals are cached", related_files=["src/"])
    assert [row["id"] for row in repo.mem_json("search", "kafka")] == [ADR]
    assert {row["id"] for row in repo.mem_json("search", "--file", "src/orders.py")} == {
        ADR,
        citing,
    }
    assert "--file" in repo.mem("search", status=2).stderr
    assert repo.mem("show", ADR).stdout.endswith(ADR_TEXT)
    assert "1 document in docs/adr" in repo.mem("status").stdout
    like = service(repo).candidates(stated("Use Kafka for orders"))
    assert [row["id"] for row in like["results"]] == [ADR]
    for write in (
        lambda mem: mem.update(ADR, {"title": "A"}),
        lambda mem: mem.move(ADR, "retire"),
        lambda mem: mem.promote(ADR, share=True),
        lambda mem: mem.to_edit(ADR),
        lambda mem: mem.resolve(ADR),
        lambda mem: mem.create(drafts.record(supersedes=ADR)),
    ):
        with pytest.raises(MemError, match=f"{ADR} is a document.*Edit that file"):
            write(service(repo))
    assert repo.read(ADR) == ADR_TEXT
