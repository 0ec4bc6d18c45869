"""`memsetup check`: is the set-up right?"""

import gc
import os
import posixpath
import sys
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from memsetup.checks import findings_in
from memsetup.checks.changes import distance_from_change
from memsetup.checks.output import FORMATS, as_text, printable
from memsetup.checks.readers.repo import Repo


def run(directories: list[Path], output_format: str, strict: bool, since: str = "") -> int:
    """Print the findings. Return 0 when clean, 1 when not, and 2 on misuse."""
    if output_format not in FORMATS:
        return _misuse(f"the format must be one of {', '.join(FORMATS)}, not {output_format!r}")
    for directory in directories:
        if not os.path.isdir(directory):
            return _misuse(f"{str(directory)!r} is not a folder")
    gc.set_threshold(1_000_000)  # With many records, the usual pace would take a third of the time.
    ranked = []
    for directory in dict.fromkeys(directories or [Path()]):
        repo = Repo(directory.resolve(), since)
        for finding in findings_in(repo):
            file = posixpath.normpath((directory / finding.file).as_posix())
            ranked.append((distance_from_change(repo, finding), replace(finding, file=file)))
        for note in repo.notes:
            _print(f"memsetup check: {directory}: {printable(note)}", sys.stderr)
    # GitHub shows only the first ten warnings of a step.
    findings = [finding for _, finding in sorted(ranked, key=lambda each: each[0])]
    _print(FORMATS[output_format](findings), sys.stdout)
    if output_format == "gitlab":
        _print(as_text(findings), sys.stderr)  # The report goes to a file, and this to the log.
    failing = ("error", "warning") if strict else ("error",)
    return int(any(finding.severity in failing for finding in findings))


def _print(text: str, stream: TextIO) -> None:
    # A pipe on Windows, or a legacy locale, cannot take every character.
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def _misuse(message: str) -> int:
    print(f"memsetup check: {message}", file=sys.stderr)
    return 2
