"""Findings as text, as JSON, and for GitHub and GitLab. What a repo wrote stays text in each."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict

from memhooks.api import wording
from memsetup.checks.registry import Finding


def as_text(findings: list[Finding]) -> str:
    lines = []
    for finding in findings:
        lines.append(f"{finding.file}:{finding.line}: {finding.severity} [{finding.id}]")
        lines += [f"  {finding.cause}", f"  Fix: {finding.fix}"]
    return "\n".join([*map(printable, lines), _summary(findings)])


def as_json(findings: list[Finding]) -> str:
    return json.dumps([asdict(finding) for finding in findings], indent=2)


def as_github(findings: list[Finding]) -> str:
    return "\n".join([*map(_annotation, findings), _summary(findings)])


def as_gitlab(findings: list[Finding]) -> str:
    """A Code Quality report, which GitLab shows on the merge request."""
    return json.dumps(list(map(_quality_issue, findings)), indent=2)


FORMATS: dict[str, Callable[[list[Finding]], str]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
    "gitlab": as_gitlab,
}


def _annotation(finding: Finding) -> str:
    file = _escaped(finding.file).replace(":", "%3A").replace(",", "%2C")
    message = f"{_escaped(finding.cause)}%0AFix: {_escaped(finding.fix)}"
    return f"::{finding.severity} file={file},line={finding.line},title={finding.id}::{message}"


def _quality_issue(finding: Finding) -> dict[str, object]:
    identity = json.dumps([finding.id, finding.file, finding.line, finding.cause])
    return {
        "check_name": finding.id,
        "description": printable(f"{finding.cause} Fix: {finding.fix}"),
        "fingerprint": hashlib.sha256(identity.encode()).hexdigest(),
        "severity": {"error": "major", "warning": "minor", "notice": "info"}[finding.severity],
        "location": {"path": finding.file, "lines": {"begin": finding.line}},
    }


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25")


def printable(text: str) -> str:
    """A key or a file name cannot start a new line, or steer the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _summary(findings: list[Finding]) -> str:
    if not findings:
        return "No problems found."
    severities = [finding.severity for finding in findings]
    named = dict.fromkeys(["error", "warning", *severities])
    return ", ".join(wording.counted(severities.count(word), word) for word in named) + "."
