"""The model is told where to search, and finds what was sent."""

import json

from graphiti.outboxes import PERSONAL, SAMPLE, point_at, save, sync, told_groups
from memsetup.harness import Call

TOOL = "mcp__memsetup-graphiti__search_memory_facts"


def register(repo, url):
    repo.write(".mcp.json", {"mcpServers": {"graph": {"type": "http", "url": url}}})


def test_the_rule_names_this_repos_groups_and_the_organisations(repo, stopped_server):
    register(repo, stopped_server.url)
    repo.configure({"graphiti": {"group": "Acme Inc", "also_search": ["billing"]}})
    groups = told_groups(repo.hook("SessionStart", source="compact").context)
    assert groups[0] == "Acme-Inc"
    assert {"shop", SAMPLE["episode"]["group_id"], "billing", "billing-tech_debt"} < set(groups)


def test_there_is_no_rule_for_a_url_that_was_not_allowed(unasked, stopped_server):
    def is_told():
        return "group_ids" in unasked.hook("SessionStart", source="startup").context

    register(unasked, stopped_server.url)
    assert not is_told()
    sync(unasked, enable=True)
    assert is_told()
    register(unasked, stopped_server.url + "other")
    assert not is_told()
    point_at(unasked, stopped_server.url + "other")
    assert not is_told()


def test_the_real_client_searches_with_the_header_and_the_groups(make_repo, server, client):
    repo = make_repo("full", graphiti_url=server.url)
    server.gate = lambda headers: None if headers.get("authorization") == "Bearer abc" else 401
    server.episodes.append(SAMPLE["episode"])
    sync(repo, enable=True)
    repo.write(PERSONAL, repo.json(PERSONAL) | {"graphiti.header": "Authorization: Bearer abc"})
    save(repo, title="Back up Postgres nightly")
    sync(repo)
    approve = ["--settings", json.dumps({"enableAllProjectMcpServers": True})]
    approve += ["--allowedTools", TOOL]

    def search(request):
        return Call(TOOL, {"query": "Postgres", "group_ids": told_groups(request.text)})

    run = client.run(repo / "_memory", "Plan the work", [search], args=approve)
    found = "Found: [DECISION]: Keep orders in Postgres, [DECISION]: Back up Postgres nightly"
    assert found in run.main[-1].text

    repo.write(PERSONAL, repo.json(PERSONAL) | {"graphiti.consented_url": "http://127.0.0.1/"})
    server.logins.clear()
    client.run(repo.root, "Hello", args=approve)
    assert set(server.logins) == {None}
