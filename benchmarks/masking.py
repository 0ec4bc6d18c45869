"""How many secrets the masking catches, and how much innocent text it changes.

    python benchmarks/masking.py [--misses] [--data DIR] [--prose DIR...] [--examples DIR...]
                                 [--gitleaks-source DIR] [--detect-secrets]

A secret counts as caught only if no 6 characters of it in a row are left. detect-secrets needs only
to report something in the sample. docs/secrets.md has the results.
"""

import argparse
import base64
import json
import random
import re
import string
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memhooks.api import secrets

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
EXAMPLE_SUFFIXES = (".md", ".mdx", ".yml", ".yaml", ".example", ".json", ".toml", ".sh")
# Such as your-api-key-here, <YOUR_TOKEN> or changeme.
PLACEHOLDER = re.compile(
    r"(?i)<?\byour[-_][\w-]*?(?:key|token|secret|password)(?:[-_]here)?(?![\w-])>?|\bchangeme\b"
)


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


def own_shapes() -> list[tuple[str, str]]:
    lines = SHAPES.read_text("utf-8").splitlines()
    return [(line[0], line[2:]) for line in lines if not line.startswith("#")]


def example_shapes(folder: Path) -> Iterator[tuple[str, str]]:
    """The lines in which other people's docs and example files say where a secret goes."""
    for path in sorted(folder.rglob("*")):
        is_example = path.suffix in EXAMPLE_SUFFIXES or path.name.startswith(".env")
        for line in (
            path.read_text("utf-8", "replace").split("\n") if is_example and path.is_file() else ()
        ):
            is_public = "PUBLISHABLE" in line
            if (
                len(line) < 200
                and "@@" not in line
                and not is_public
                and len(PLACEHOLDER.findall(line)) == 1
            ):
                yield "w", PLACEHOLDER.sub("@@", line.strip())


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


def reported_by_detect_secrets(texts: list[str]) -> int:
    """Its default plugins and filters, without the one that asks each issuer over the network."""
    from detect_secrets.core.scan import scan_file
    from detect_secrets.settings import default_settings

    with default_settings() as settings, tempfile.TemporaryDirectory() as scratch:
        settings.disable_filters(
            "detect_secrets.filters.common.is_ignored_due_to_verification_policies"
        )
        paths = [Path(scratch, f"{number}.txt") for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text + "\n", "utf-8", "replace")
        return sum(any(scan_file(str(path))) for path in paths)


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
    for flag in ("--misses", "--detect-secrets"):
        parser.add_argument(flag, action="store_true")
    parser.add_argument("--data", type=Path, help="a folder with retrieval/, transcripts/, wild/")
    parser.add_argument("--prose", type=Path, nargs="*", default=[], help="folders of Markdown")
    parser.add_argument("--examples", type=Path, nargs="*", default=[], help="other repositories")
    parser.add_argument("--gitleaks-source", type=Path, help="a checkout of gitleaks")
    given = parser.parse_args()

    def others(texts: list[str]) -> str:
        if not given.detect_secrets:
            return ""
        return f"; detect-secrets {reported_by_detect_secrets(texts) / len(texts):.2%}"

    sets = {"own": own_shapes()}
    if given.examples:
        sets["real"] = sorted({each for top in given.examples for each in example_shapes(top)})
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
