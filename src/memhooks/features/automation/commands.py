"""`mem outbox`."""

from __future__ import annotations

from memhooks.core import files
from memhooks.core.commands import Call, Commands
from memhooks.graphiti import outbox, server


def register(commands: Commands) -> None:
    group = commands.group("outbox", "What waits for Graphiti.")
    group.add("list", show_outbox, "List the waiting and the failed items.")
    group.add("retry", retry, "Queue the failed items again.")
    summary = "Print your headers for a Graphiti URL as JSON. .mcp.json runs this."
    commands.add("graphiti-headers", print_headers, summary, "url")


def show_outbox(call: Call) -> None:
    paths = {"waiting": outbox.waiting(call.project), "failed": outbox.failed(call.project)}
    items = {state: list(map(outbox.read_item, group)) for state, group in paths.items()}
    lines = (
        f"{state}: {item.get('episode', {}).get('name', 'damaged')} {item.get('error', '')}"
        for state, group in items.items()
        for item in group
    )
    call.show_stored(items, "\n".join(lines), "The outbox is empty.")


def retry(call: Call) -> None:
    count = outbox.retry_failed(call.project)
    call.show({"queued": count}, f"Queued {count} again. `memsetup sync` sends them now.")


def print_headers(call: Call) -> None:
    print(files.pretty(server.headers(call.project, call.url)), end="")
