"""Filling and reading a scratch repository's outbox."""

import json
import re
from pathlib import Path

from memsetup.commands import sync as command

SAMPLE = json.loads((Path(__file__).parent / "item-v1.json").read_bytes())
OUTBOX = ".git/memsetup/outbox"
PERSONAL = ".claude/memory-config.local.json"
SETUP = ".claude/hooks/memhooks/setup.json"


def sync(repo, enable=False, disable=False, retry=False, full_batches=False, resend=False):
    return command.run(repo.root, enable, disable, retry, full_batches, resend)


def point_at(repo, url):
    repo.write(SETUP, {**repo.json(SETUP), "graphiti_url": url})


def queue(repo, names, **fields):
    for name in names:
        episode = {**SAMPLE["episode"], "name": name, **fields}
        repo.write(f"{OUTBOX}/{name}.json", {**SAMPLE, "episode": episode})


def waiting(repo):
    return sorted(path.stem for path in (repo / OUTBOX).glob("*.json"))


def failed(repo):
    paths = (repo / OUTBOX).glob("failed/*.json")
    return {path.stem: json.loads(path.read_bytes()) for path in paths}


def save(repo, *options, **changes):
    body = json.loads(SAMPLE["episode"]["episode_body"])
    draft = {"category": "decision", **{key: body[key] for key in ("title", "tags", "content")}}
    return repo.mem("create", repo.draft(draft | changes), *options).stdout.strip()


def told_groups(text):
    """The groups that a model which read this text would search."""
    return json.loads(re.search(r"group_ids (\[.*?\])", text)[1])
