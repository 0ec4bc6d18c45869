"""memsetup's wiring"""

from collections.abc import Iterator

from memhooks.api import switch
from memsetup.checks.readers.hook_entries import Entry, hooks
from memsetup.checks.readers.repo import LOCAL_SETTINGS, SHARED_SETTINGS, Repo
from memsetup.checks.readers.runtime_view import catalog, is_outdated, project_of, setup_of
from memsetup.checks.readers.triggers import Trigger, trigger_of, triggers_of
from memsetup.checks.registry import Problem, check


@check("feature-unwired", "error")
def feature_unwired(repo: Repo) -> Iterator[Problem]:
    """Run `memsetup init`, which puts the entries back and leaves yours alone."""
    setup = setup_of(repo)
    if not setup:
        return
    name = SHARED_SETTINGS if setup.get("share_hooks") else LOCAL_SETTINGS
    file = repo.json(name)
    if not file:
        # A clone has no personal file.
        if name == SHARED_SETTINGS and not repo.has(name):
            yield Problem(name, 1, "The file is missing, so a clone has no hooks.")
        return
    own = ((hook, trigger) for hook, trigger in _our_hooks(repo) if hook.file is file)
    wired = {trigger for hook, trigger in own if not _looks_outside(hook)}
    if not wired and name == LOCAL_SETTINGS and repo.tracked(name):
        cause = "No file has the hooks: `share_hooks` is off, and git tracks this personal file."
        yield Problem(name, 1, f"{cause} Run `git rm --cached` on it first.")
        return
    if wired and is_outdated(repo):
        return
    for feature in setup.items("features"):
        wanted = triggers_of(project_of(repo), feature)
        missing = [str(trigger) for trigger in wanted if trigger not in wired]
        if missing and not file.syntax_error:
            yield Problem(*file.at("hooks"), f"`{feature}` has no hook on {', '.join(missing)}.")


@check("feature-wired-twice", "warning")
def feature_wired_twice(repo: Repo) -> Iterator[Problem]:
    """Run `memsetup init`, which leaves one entry in each settings file. Until then, both entries
    can run, and the model gets everything twice."""
    seen: dict[tuple[Trigger, bool], list[Entry]] = {}
    for hook, trigger in _our_hooks(repo):
        key = trigger, _looks_outside(hook)
        for other in seen.setdefault(key, []):
            # The same command in the two files is by design, and runs once.
            if other.file is hook.file or other.text("command") != hook.text("command"):
                place = ":".join(map(str, other.at()))
                yield Problem(*hook.at(), f"memsetup's hook on {trigger} is also at {place}.")
                break
        seen[key].append(hook)


@check("permission-missing", "warning")
def permission_missing(repo: Repo) -> Iterator[Problem]:
    """Run `memsetup init`, which puts the rule back. Without it, Claude Code asks each time the
    model uses the memory, and refuses under `claude -p`."""
    setup = setup_of(repo)
    file = setup and repo.json(SHARED_SETTINGS if setup.get("share_hooks") else LOCAL_SETTINGS)
    # A file without our hooks is another check's finding.
    if not setup or not file or all(hook.file is not file for hook, _ in _our_hooks(repo)):
        return
    if is_outdated(repo):
        return
    allowed = file.items("permissions", "allow")
    for feature in setup.items("features"):
        for rule in catalog().features.get(feature, {}).get("allow", []):
            if not any(form in allowed for form in _forms_of(rule)):
                cause = f"`permissions.allow` lacks `{rule}`."
                yield Problem(*file.at("permissions", "allow"), cause)


@check("feature-silenced", "warning")
def feature_silenced(repo: Repo) -> Iterator[Problem]:
    """Take this out of the shared settings. `sh .claude/hooks/mem off` does it for you alone."""
    file = repo.json(SHARED_SETTINGS)
    if not file or not setup_of(repo):
        return
    if file.get("env", switch.DISABLE) in ("1", 1):
        yield Problem(
            *file.at("env", switch.DISABLE), f"`{switch.DISABLE}` turns the hooks off for everyone."
        )
    if switch.RULES_PATTERN in file.items("claudeMdExcludes"):
        yield Problem(*file.at("claudeMdExcludes"), "memsetup's rules are excluded for everyone.")


def _our_hooks(repo: Repo) -> Iterator[tuple[Entry, Trigger]]:
    for hook in hooks(repo):
        if catalog().marker in hook.text("command"):
            yield hook, trigger_of(hook)


def _looks_outside(hook: Entry) -> bool:
    """This command acts only where the usual one finds no set-up, so the two never both act."""
    command = hook.text("command").replace(f"{catalog().marker} async", catalog().marker)
    return bool(command == catalog().data["command_from_outside"])


def _forms_of(rule: str) -> tuple[str, ...]:
    """The rules that allow as much."""
    tool = rule.partition("(")[0]
    return rule, rule.replace(":*)", " *)"), rule.replace(":*)", "*)"), tool, f"{tool}(*)"
