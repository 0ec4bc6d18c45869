"""When our hooks should run, and when an entry in a settings file does."""

from typing import NamedTuple

from memhooks.api import Project
from memsetup.checks.readers.hook_entries import Entry
from memsetup.checks.readers.runtime_view import catalog


class Trigger(NamedTuple):
    """When a hook entry runs."""

    event: str
    matcher: str
    condition: str
    in_background: bool

    def __str__(self) -> str:
        narrowed = self.condition or self.matcher
        return f"{self.event} (`{narrowed}`)" if narrowed else self.event


def trigger_of(hook: Entry) -> Trigger:
    matcher = hook.file.get(*hook.path[:-2], "matcher")
    narrowed = "" if matcher in (None, "*") else str(matcher)
    return Trigger(hook.event, narrowed, hook.text("if"), bool(hook.value.get("async")))


def triggers_of(project: Project, feature: str) -> list[Trigger]:
    triggers = (
        Trigger(entry["event"], entry.get("matcher", ""), entry.get("if", ""), "async" in entry)
        for entry in catalog().features.get(feature, {}).get("hooks", [])
    )
    # A fork's set-up may not listen to every event that this catalogue knows.
    return [trigger for trigger in triggers if feature in project.handlers(runtime_event(trigger))]


def runtime_event(trigger: Trigger) -> str:
    """The name that the runtime's handlers and journal use."""
    return trigger.event + "Async" * trigger.in_background
