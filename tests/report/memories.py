"""A small project's memory, with one of each thing that the page shows."""

import json
import re
import time

from memhooks.records.categories import FOLDERS
from memhooks.text.wording import DAY, timestamp
from memsetup.commands.report import run

CONTENT = {
    "decision": {
        "status": "accepted",
        "context": "Orders and payments must change together.",
        "decision": "Keep the café's orders in Postgres.",
        "rationale": ["It has transactions.", "We run it already."],
        "alternatives": [{"option": "DynamoDB", "rejected_reason": "No joins for the reports."}],
        "consequences": None,
    },
    "runbook": {
        "trigger": "验证用户身份失败",
        "steps": ["Check the clock on the host.", "Restart the login service."],
        "verification": "A test account can sign in.",
    },
    "constraint": {
        "kind": "limitation",
        "rule": "The payment API takes 100 calls a minute.",
        "impact": ["Refunds go out in batches."],
        "severity": "high",
        "active": True,
        "expires": "2020-01-01",
    },
}


def days_ago(days):
    return timestamp(time.time() - days * DAY)


def add(repo, record_id, title, category="decision", top="_memory", age=3, **fields):
    record = {
        "schema_version": "1.0",
        "category": category,
        "id": record_id,
        "title": title,
        "created_at": days_ago(age),
        "updated_at": days_ago(age),
        "tags": ["shop"],
        "content": CONTENT.get(category),
    }
    repo.write(f"{top}/{FOLDERS[category]}/{record_id}.json", record | fields)


def fill(repo):
    """Everything personal holds the word PRIVATE."""
    change = {"date": days_ago(1), "summary": "Renamed", "field": "title"}
    change |= {"old_value": "Use a database", "new_value": "Orders live in Postgres"}
    add(repo, "postgres", "Orders live in Postgres", age=1, changes=[change], supersedes="mongo")
    add(repo, "mongo", "Orders live in Mongo", age=9, record_status="retired")
    add(repo, "login", "Login fails", "runbook", related_files=["CLAUDE.md", "src/gone.py"])
    add(repo, "limit", "Payments are rate limited", "constraint", age=5)
    add(repo, "mine", "A PRIVATE idea", top=".git/memsetup", age=2, unreviewed=True)
    add(repo, "theirs", "A PRIVATE neighbour", top="../billing/_memory", age=6)
    repo.write(".claude/memory-config.local.json", {"extra_stores": ["../billing", "../PRIVATE"]})
    repo.write(".git/memsetup/decisions/PRIVATE.json", "{")
    for task in ("Start the PRIVATE ledger", "Finish the PRIVATE ledger"):
        repo.mem("checkpoint", "save", repo.draft({"task": task, "next_steps": ["Ship it"]}))
    repo.prompt("Why are payments and orders in Postgres?")
    repo.prompt("Tell me about giraffes and their necks")


def write_page(repo, personal=False):
    assert run(repo.root, None, False, personal) == 0
    return repo / "_memory/local/report.html"


def contents_of(page):
    return json.loads(re.search('application/json">(.*?)</script>', page.read_text("utf-8"))[1])
