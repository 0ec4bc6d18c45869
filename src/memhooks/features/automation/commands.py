"""`mem stats` and `mem outbox`."""

from __future__ import annotations

from memhooks.cli import Call, Commands
from memhooks.core import files
from memhooks.features.automation.statistics import statistics
from memhooks.graphiti import outbox, server
from memhooks.text.wording import some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DAYS_SHOWN = 7


def register(commands: Commands) -> None:
    commands.add("stats", stats, "Count captures, searches, recoveries and deliveries.")
    group = commands.group("outbox", "What waits for Graphiti.")
    group.add("list", show_outbox, "List the waiting and the failed items.")
    group.add("retry", retry, "Queue the failed items again.")
    summary = "Print your headers for a Graphiti URL as JSON. .mcp.json runs this."
    commands.add("graphiti-headers", print_headers, summary, "url")


def stats(call: Call) -> None:
    numbers = statistics(call.project)
    captures, searches = numbers["captures"], numbers["searches"]
    if call.by_agent:
        del captures["daily_target"]  # A model would save junk to meet it.
    target = "" if call.by_agent else f" of a target of {captures['daily_target']}"
    lines = [
        f"Captures: {captures['total']}, {captures['automatic_share']:.0%} automatic; "
        f"today {captures['today']}{target}",
        f"  by day: {_listed(dict(sorted(captures['by_day'].items())[-DAYS_SHOWN:]))}",
        f"  by type: {_listed(captures['by_type'])}",
        f"  by trigger: {_listed(captures['by_trigger'])}",
        f"Searches: {searches['total']}, {searches['hit_rate']:.0%} with a hit",
        f"Never recalled: {some(numbers['never_recalled'], 5) or 'none'}",
        f"Signal recoveries: {numbers['signal_recoveries']}",
        f"Pattern hits: {_listed(numbers['pattern_hits'])}",
        f"Outbox: {_listed(numbers['outbox']).replace('delivered', 'accepted')}",
    ]
    call.show(numbers, "\n".join(lines))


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


def _listed(counts: dict[str, Any]) -> str:
    return ", ".join(f"{str(name).replace('_', ' ')} {n}" for name, n in counts.items()) or "none"
