"""`memsetup check`: is the set-up right?"""

import os
import sys
from dataclasses import replace
from pathlib import Path

from memsetup.checks import check_repo
from memsetup.checks.output import FORMATS


def run(directories: list[Path], output_format: str, strict: bool) -> int:
    """Print the findings. Return 0 when clean, 1 when not, and 2 on misuse."""
    if output_format not in FORMATS:
        return _misuse(f"the format must be one of {', '.join(FORMATS)}, not {output_format!r}")
    for directory in directories:
        if not os.path.isdir(directory):
            return _misuse(f"{str(directory)!r} is not a folder")
    findings = [
        replace(finding, file=(directory / finding.file).as_posix())
        for directory in dict.fromkeys(directories or [Path()])
        for finding in check_repo(directory)
    ]
    # A pipe on Windows, or a legacy locale, cannot take every character.
    encoding = sys.stdout.encoding or "utf-8"
    print(FORMATS[output_format](findings).encode(encoding, "backslashreplace").decode(encoding))
    return int(any(strict or finding.severity == "error" for finding in findings))


def _misuse(message: str) -> int:
    print(f"memsetup check: {message}", file=sys.stderr)
    return 2
