"""A test's project starts with its runtime compiled, as a user's is after the first few hooks.

Compiling it anew would take most of each test's time. `test_launcher.py` covers the cold start.
"""

import os
from pathlib import Path

from memhooks.loader import Importer, cache_of

RUNTIME = ".claude/hooks/memhooks/runtime.txt"


def _cache_of(repo):
    return Path(cache_of(str(repo / RUNTIME)))


def build(repo, folder):
    cache = folder.with_name("caches") / _cache_of(repo).name
    importer = Importer(str(repo / RUNTIME), str(cache))
    for path in importer.sections():
        if path.endswith(".py"):
            importer.find_spec(path[: -len(".py")].removesuffix("/__init__").replace("/", "."))
    cache.rename(folder)


def lend(repo, folder):
    cache = _cache_of(repo)
    cache.mkdir(parents=True)
    for file in folder.iterdir():
        os.link(file, cache / file.name)
