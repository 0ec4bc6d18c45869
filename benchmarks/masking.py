"""How many secrets the masking catches, and how much innocent text it changes.

    python benchmarks/masking.py [--held-out] [--misses] [--data DIR] [--prose DIR...]
                                 [--gitleaks PROGRAM] [--gitleaks-source DIR] [--detect-secrets]

A third of the shapes, chosen by their hash, is held out: --misses never shows them without
--held-out. A secret counts as caught only if no 6 characters of it in a row are left. A scanner
needs only to report something in the sample. docs/secrets.md has the results.
"""

import argparse
import base64
import json
import random
import re
import string
import subprocess
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from memhooks.text import secrets

SHAPES = Path(__file__).parent / "masking_data" / "shapes.txt"
ALPHANUMERIC = string.ascii_letters + string.digits
PLAIN = {
    "letters and digits": ALPHANUMERIC,
    "letters": string.ascii_letters,
    "lower-case letters": string.ascii_lowercase,
    "hex": "0123456789abcdef",
    "URL-safe base64": ALPHANUMERIC + "-_",
    "base64": "",
}
PUNCTUATED = {
    "some punctuation": ALPHANUMERIC + "!@#$%^&*",
    "any punctuation": ALPHANUMERIC + "!#$%&()*+,-./:;<=>?@[]^_{|}~",
}
LENGTHS = (16, 20, 24, 32, 40, 64)
LEAK = 6


class Sample(NamedTuple):
    shape: str
    alphabet: str
    value: str

    @property
    def text(self) -> str:
        return self.shape.replace("¶", "\n").replace("@@", self.value, 1)

    def is_caught(self) -> bool:
        masked, value = secrets.mask(self.text), self.value
        return not any(value[at : at + LEAK] in masked for at in range(len(value) - LEAK + 1))


def own_shapes(held_out: bool) -> list[tuple[str, str]]:
    lines = [line for line in SHAPES.read_text("utf-8").splitlines() if not line.startswith("#")]
    return [(x[0], x[2:]) for x in lines if (zlib.crc32(x.encode()) % 3 == 0) == held_out]


def gitleaks_shapes(source: Path) -> list[tuple[str, str]]:
    """The templates with which gitleaks tests its own rules, for a variable named `api`."""
    text = (source / "cmd/generate/config/utils/generate.go").read_text()
    found = re.findall(r'(?m)^\s*"[^"]+":\s+(`.*`|".*"),', text)
    shapes = (each[1:-1] if each[0] == "`" else json.loads(each) for each in found)
    return [("w", s.replace("{i}", "api").replace("{s}", "@@")) for s in shapes if "{s}" in s]


def samples(shapes: list[tuple[str, str]], seed: int = 1) -> Iterator[Sample]:
    chance = random.Random(seed)
    for kinds, shape in shapes:
        for name, alphabet in (PLAIN | PUNCTUATED if kinds == "p" else PLAIN).items():
            for length in LENGTHS:
                if alphabet:
                    yield Sample(shape, name, "".join(chance.choices(alphabet, k=length)))
                else:
                    yield Sample(shape, name, base64.b64encode(chance.randbytes(length)).decode())


def scanned(texts: list[str], scan: Callable[[Path], set[str]]) -> int:
    """In how many of the texts a scanner reports something."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, text in enumerate(texts):
            Path(scratch, f"{number}.txt").write_text(text + "\n", "utf-8", "replace")
        return len(scan(Path(scratch)))


def gitleaks(program: str) -> Callable[[Path], set[str]]:
    def scan(folder: Path) -> set[str]:
        command = [program, "dir", str(folder), "-f", "json", "-r", "-", "--no-banner"]
        report = subprocess.run(command, capture_output=True, text=True).stdout
        return {finding["File"] for finding in json.loads(report)}

    return scan


def detect_secrets(folder: Path) -> set[str]:
    """Its default plugins and filters, without the one that asks each issuer over the network."""
    from detect_secrets.core.scan import scan_file
    from detect_secrets.settings import default_settings

    with default_settings() as settings:
        settings.disable_filters(
            "detect_secrets.filters.common.is_ignored_due_to_verification_policies"
        )
        return {path.name for path in folder.iterdir() if any(scan_file(str(path)))}


def documents(data: Path) -> dict[str, list[str]]:
    def rows(pattern: str) -> list[dict]:
        lines = (line for path in data.glob(pattern) for line in path.read_bytes().splitlines())
        return [json.loads(line) for line in lines if line.strip()]

    blocks = (row.get("message", {}).get("content") or [] for row in rows("transcripts/*.jsonl"))
    said = (b if isinstance(b, str) else "\n".join(x.get("text", "") for x in b) for b in blocks)
    return {
        "ADRs": [row["text"] for row in rows("retrieval/adr/documents.jsonl")],
        "short records": [f"{r['title']}\n{r['body']}" for r in rows("retrieval/*/records.jsonl")],
        "prompts": [row["text"] for row in rows("retrieval/*/queries.jsonl")],
        "messages": [text for text in said if text.strip()],
        "rules and settings": [path.read_text("utf-8") for path in data.glob("wild/*")],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for flag in ("--held-out", "--misses", "--detect-secrets"):
        parser.add_argument(flag, action="store_true")
    parser.add_argument("--data", type=Path, help="a folder with retrieval/, transcripts/, wild/")
    parser.add_argument("--prose", type=Path, nargs="*", default=[], help="folders of Markdown")
    parser.add_argument("--gitleaks", help="the gitleaks program")
    parser.add_argument("--gitleaks-source", type=Path, help="a checkout of gitleaks")
    given = parser.parse_args()
    scanners = {"gitleaks": gitleaks(given.gitleaks)} if given.gitleaks else {}
    if given.detect_secrets:
        scanners["detect-secrets"] = detect_secrets

    def others(texts: list[str]) -> str:
        return "".join(f"; {n} {scanned(texts, s) / len(texts):.2%}" for n, s in scanners.items())

    sets = {"tuning": own_shapes(held_out=False)}
    if given.held_out:
        sets["held-out"] = own_shapes(held_out=True)
    if given.gitleaks_source:
        sets["gitleaks's"] = gitleaks_shapes(given.gitleaks_source)
    for name, shapes in sets.items():
        tried = list(samples(shapes))
        missed = [sample for sample in tried if not sample.is_caught()]
        print(
            f"{len(shapes)} {name} shapes, {len(tried)} secrets: "
            f"{1 - len(missed) / len(tried):.2%} caught{others([s.text for s in tried])}"
        )
        for shape, count in Counter(s.shape for s in missed).most_common() if given.misses else ():
            print(f"  {count:3}  {next(s.text for s in missed if s.shape == shape)!r}")

    innocent = documents(given.data) if given.data else {}
    for folder in given.prose:
        innocent[folder.name] = [p.read_text("utf-8", "replace") for p in folder.rglob("*.md")]
    for name, texts in innocent.items():
        start = time.process_time()
        changed = [(text, found) for text in texts if (found := secrets.find(text))]
        speed = sum(map(len, texts)) / (time.process_time() - start) / 1e6
        print(
            f"{len(texts)} {name}: {len(changed)} changed, {len(changed) / len(texts):.2%}"
            f"{others(texts)} ({speed:.0f} million characters a second)"
        )
        for text, found in changed if given.misses else ():
            for secret in found[:2]:
                before = text[max(secret.start - 50, 0) : secret.start]
                print(f"    {before!r} >>{text[secret.start : secret.end][:60]!r} {secret.kind}")


if __name__ == "__main__":
    main()
