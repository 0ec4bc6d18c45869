"""From a save to a search, against Graphiti itself. docs/graphiti.md says how to run this."""

import asyncio
import os

import pytest

import drafts
from graphiti.outboxes import SAMPLE, sync, told_groups
from graphiti.real_server import VARIABLES, real_graphiti
from graphiti.server import wait_for
from memsetup.memory.graphiti.client import Server, connect, send

pytestmark = pytest.mark.skipif(
    not all(map(os.environ.get, VARIABLES)), reason=f"needs {', '.join(VARIABLES)}"
)


def facts(url, query, groups):
    async def ask():
        async with connect(Server(url, {})) as client:
            arguments = {"query": query, "group_ids": groups}
            return str((await client.call_tool("search_memory_facts", arguments)).content)

    return asyncio.run(ask())


def test_the_told_groups_find_what_this_version_and_the_first_one_sent(make_repo, tmp_path):
    with real_graphiti(tmp_path) as url:
        repo = make_repo("full", graphiti_url=url)
        for number, category in enumerate(["decision", "runbook", "constraint"] * 2, 1):
            drafts.create(repo, category, f"On Topic{number}")
        sync(repo, enable=True)
        groups = told_groups(repo.hook("SessionStart", source="startup").context)

        old = SAMPLE["episode"] | {"episode_body": '{"title": "On Topic7"}'}
        assert send(Server(url, {}), [old], lambda position: None) == {}
        wait_for(lambda: "Shop uses Topic7" in facts(url, "Topic7", groups))

        assert sync(repo, resend=True) == 0
        for topic in (f"Topic{number}" for number in range(1, 7)):
            wait_for(lambda topic=topic: f"Shop uses {topic}" in facts(url, topic, groups))
        assert "Shop uses" not in facts(url, "Topic1", None)

        by_another_name = Server(url.rstrip("/"), {"Host": "graph.example"})
        [failure] = send(by_another_name, [old], print).values()
        assert "HTTP 421" in failure.reason
