"""What `check` finds that bears on our hooks, and whether this person has them switched off."""

from collections.abc import Iterator

from memhooks.api import wording
from memsetup.checks import FAMILIES, check_repo, config, files, installed, rules, settings, wiring
from memsetup.doctor.original import Original
from memsetup.doctor.report import Line

_OUR_FAMILIES = (settings, rules, config, wiring, installed, files)
_MOST_SHOWN = 8


def wiring_lines(original: Original) -> Iterator[Line]:
    if reason := original.entries.switched_off:
        yield Line("warn", "Switched off", reason)
    ids = {check.id for module in _OUR_FAMILIES for check in FAMILIES[str(module.__doc__)]}
    findings = check_repo(original.root)
    ours = [each for each in findings if each.id in ids or each.file in original.entries.dropped]
    shown = sorted(ours, key=lambda finding: finding.severity != "error")[:_MOST_SHOWN]
    for finding in shown:
        yield Line(
            "FAIL" if finding.severity == "error" else "warn",
            f"{finding.file}:{finding.line} [{finding.id}]",
            f"{finding.cause} {finding.fix}",
        )
    if not shown:
        yield Line("ok", "Settings, rules and files", "`memsetup check` finds no fault in ours")
    if others := len(findings) - len(shown):
        yield Line("warn", wording.counted(others, "other finding"), "run `memsetup check`")
