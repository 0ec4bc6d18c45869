"""Fits the table of letter pairs in text/secrets/randomness.py, and prints it.

The words are those of Python's standard library, names and comments alike. Each counts with the
square root of its frequency, so that `self` does not drown the rest.

    python benchmarks/masking_fit.py
"""

import math
import re
import string
import sysconfig
from collections import Counter
from pathlib import Path

SYMBOLS = " " + string.ascii_lowercase


def main() -> None:
    words: Counter[str] = Counter()
    for path in Path(sysconfig.get_path("stdlib")).glob("*.py"):
        text = path.read_text(errors="replace")
        words.update(map(str.lower, re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)))
    pairs = {first: dict.fromkeys(SYMBOLS, 1.0) for first in SYMBOLS}
    for word, count in words.items():
        for first, second in zip(f" {word}", f"{word} ", strict=True):
            pairs[first][second] += math.sqrt(count)
    for first, row in pairs.items():
        total = sum(row.values())
        bits = "".join(f"{min(round(-math.log2(n / total)), 15):x}" for n in row.values())
        print(f'    "{first}": "{bits}",')


if __name__ == "__main__":
    main()
