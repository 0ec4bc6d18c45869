"""Compare `memsetup check` with other validators: python benchmarks/validators.py DATA_DIR

The real client says which set-ups are broken. DATA_DIR holds SchemaStore's
claude-code-settings.schema.json, against which each profile's fresh render is validated.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT / "tests"))

from checks.catalogue import BROKEN, COMMON, MILLISECONDS, SOUND  # noqa: E402
from memsetup.catalog import Catalog  # noqa: E402
from memsetup.checks import check_repo  # noqa: E402
from memsetup.harness import Client  # noqa: E402
from memsetup.install.bundling import snapshot  # noqa: E402
from real_programs import node_program  # noqa: E402

PROGRAMS = Path(sys.executable).parent
# claude-code-lint says this of every small agent, skill or command, broken or not.
STYLE_ADVICE = {
    "agent-body-too-short",
    "commands-deprecated-directory",
    "skill-body-missing-usage-section",
    "skill-overly-generic-name",
}
# A finding's severity, and the rule that gave it.
Report = set[tuple[str, str]]


def output_of(command: list[str | Path], root: Path) -> Any:
    environment = {"PATH": os.environ["PATH"], "HOME": str(root.parent)}
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True)
    return json.loads(done.stdout or "{}")


def memsetup(root: Path) -> Report:
    return {(finding.severity, finding.id) for finding in check_repo(root)}


def agnix(root: Path) -> Report:
    command = [PROGRAMS / "agnix", "--target", "claude-code", "--format", "json", "."]
    found = output_of(command, root).get("diagnostics", [])
    return {(item["level"], item["rule"]) for item in found if item["level"] != "info"}


def claudelint(root: Path) -> Report:
    command = [node_program("claudelint"), "check-all", "--no-cache", "--format", "json"]
    return {
        (severity, item.get("ruleId") or item["message"][:40])
        for validator in output_of(command, root).get("validators", [])
        for severity in ("error", "warning")
        for item in validator[f"{severity}s"]
        if item.get("ruleId") not in STYLE_ADVICE
    }


VALIDATORS: dict[str, Callable[[Path], Report]] = {
    "memsetup check": memsetup,
    "agnix": agnix,
    "claude-code-lint": claudelint,
}


def compare(scratch: Path, details: bool) -> None:
    reports: dict[str, dict[str, Report]] = {name: {} for name in VALIDATORS}
    works = {}
    for number, setup in enumerate([*BROKEN, MILLISECONDS, *SOUND]):
        root = setup.write(scratch / str(number))
        for name, validate in VALIDATORS.items():
            reports[name][setup.name] = validate(root)
        client = Client(node_program("claude"), root.parent / "home")
        works[setup.name] = setup.works_in(client, root)
    broken = [setup for setup in (*BROKEN, *SOUND) if not works[setup.name]]
    sound = [setup for setup in (*BROKEN, *SOUND) if works[setup.name]]
    print(f"| Validator | Common breaks, of {len(COMMON) + 1} | Broken, of {len(broken)} ", end="")
    print(f"| Sound with an error, of {len(sound)} | Sound with any finding |\n" + "|---" * 5 + "|")
    for name, found in reports.items():
        columns = [
            [setup for setup in (*COMMON, MILLISECONDS) if found[setup.name]],
            [setup for setup in broken if found[setup.name]],
            [setup for setup in sound if any(level == "error" for level, _ in found[setup.name])],
            [setup for setup in sound if found[setup.name]],
        ]
        print(f"| {name} | " + " | ".join(str(len(column)) for column in columns) + " |")
    for setup_name in works if details else ():
        print(setup_name, works[setup_name], *(sorted(r[setup_name]) for r in reports.values()))


def judge_renders(scratch: Path, schema_file: Path) -> None:
    schema = Draft7Validator(json.loads(schema_file.read_bytes()))
    (scratch / "template").mkdir()
    template = snapshot(CHECKOUT, scratch / "template")
    print("\n| Profile | Findings | agnix errors | Schema errors | Time, median of 9 |")
    print("|---" * 5 + "|")
    for profile in Catalog().profiles:
        root = scratch / profile
        subprocess.run(["git", "init", "-q", root], check=True)
        init = [PROGRAMS / "memsetup", "init", root, "-y", "-p", profile, "--template", template]
        subprocess.run(init, check=True, capture_output=True)
        files = root.glob(".claude/settings*.json")
        faults = [e for file in files for e in schema.iter_errors(json.loads(file.read_bytes()))]
        errors = [rule for level, rule in agnix(root) if level == "error"]
        seconds = time_check(root, scratch / "bytecode")
        print(f"| {profile} | {len(memsetup(root))} | {len(errors)} | {len(faults)} ", end="")
        print(f"| {seconds:.2f} s |")


def time_check(root: Path, bytecode: Path) -> float:
    """The whole command, with its bytecode cached as it is after `pip install`."""
    environment = {"PATH": os.environ["PATH"], "PYTHONPYCACHEPREFIX": str(bytecode)}
    times = []
    for _ in range(10):
        start = time.perf_counter()
        subprocess.run([PROGRAMS / "memsetup", "check", root], env=environment, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--details", action="store_true", help="list each set-up's findings")
    parser.add_argument("--renders-only", action="store_true", help="skip the comparison")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if not options.renders_only:
            compare(Path(scratch), options.details)
        judge_renders(Path(scratch), options.data_dir / "claude-code-settings.schema.json")


if __name__ == "__main__":
    main()
