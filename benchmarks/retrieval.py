"""Measures what recall finds, and how often it answers a prompt that needs nothing.

    python benchmarks/retrieval.py DATA_DIR [--sets short mixed adr] [--split held-out]
                                   [--adrs REPO:FOLDER ...] [--notes REPO ...]
                                   [--knowledge REPO:PLACE ...] [--sessions DIR ...]

Every prompt and every file goes through the registered hook command, unless --in-process.
docs/search.md describes the data, and has the results.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

from common import hook, rendered
from recall import sets
from recall.asking import Session, hook_in_process, plain_bm25
from recall.sets import Memory, Task

Figures = dict[str, list[float]]
REAL_PROMPTS = 200


def measure(
    session: Session, real: Iterator[str], memories: Iterable[Memory], with_bm25: bool = False
) -> Figures:
    """One value for each task or prompt, under the name of its figure.

    `real` has other projects' prompts, of which each store gets the next few.
    """
    figures: Figures = defaultdict(list)
    for memory in memories:
        session.hold(memory)
        for task in memory.tasks:
            shown = session.shown(task)
            figures["found"].append(task.share_in(shown))
            figures["shown"].append(len(shown))
            for limit in (5, 10) if with_bm25 else ():
                figures[f"BM25 top {limit}"].append(task.share_in(plain_bm25(memory, task, limit)))
        foreign = {"real prompts": list(islice(real, REAL_PROMPTS))} if memory.noise else {}
        for kind, prompts in (memory.noise | foreign).items():
            figures[kind] += [bool(session.shown(Task(text, set()))) for text in prompts]
    return figures


def report(name: str, figures: Figures) -> Figures:
    parts = [f"{len(figures['found'])} tasks"]
    for key, values in figures.items():
        if values and key == "shown":
            parts.append(f"shown {mean(values):.1f} (most {max(values)})")
        elif values and key.startswith(("found", "BM25")):
            parts.append(f"{key} {mean(values):.3f}")
        elif values:
            parts.append(f"{key} {mean(values):.1%} of {len(values)}")
    print(f"{name}: {', '.join(parts)}", flush=True)
    return figures


def report_together(name: str, parts: list[Figures]) -> None:
    keys = dict.fromkeys(key for figures in parts for key in figures)
    if parts:
        report(name, {key: [value for figures in parts for value in figures[key]] for key in keys})


def run(session: Session, options: argparse.Namespace) -> None:
    data, split = options.data, options.split
    real = cycle(sets.real_prompts(options.sessions))
    for kind, read in (("short", sets.short_set), ("mixed", sets.mixed_set)):
        if kind in options.sets:
            parts = [
                report(f"{kind}, {name}", measure(session, real, read(data, name, split)))
                for name in sets.SHORT_SETS
            ]
            found, noise = (mean(mean(p[key]) for p in parts) for key in ("found", "off-topic"))
            print(f"{kind}, mean of the sets: found {found:.3f}, off-topic {noise:.1%}")
    if "adr" in options.sets:
        report("ADRs", measure(session, real, sets.adr_set(data, split), with_bm25=True))
    parts = []
    for repo, _, folder in (place.rpartition(":") for place in options.adrs):
        memory = sets.adrs_of_repo(data, Path(repo), folder)
        parts.append(report(repo, measure(session, real, [memory], with_bm25=True)))
    report_together("ADRs of these repos", parts)
    replays = {repo: sets.notes_replay(data, repo, split) for repo in options.notes}
    parts = [report(str(repo), measure(session, real, replays[repo], True)) for repo in replays]
    report_together("Notes of these repos", parts)
    parts = []
    for repo, _, place in (each.rpartition(":") for each in options.knowledge):
        memory = sets.knowledge_of_repo(data, Path(repo), place)
        parts.append(report(repo, measure(session, real, [memory])))
    report_together("With no setting", parts)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    kinds = ["short", "mixed", "adr"]
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--sets", nargs="*", choices=kinds, default=kinds)
    parser.add_argument("--split", choices=["all", "tuning", "held-out"], default="all")
    parser.add_argument("--adrs", nargs="+", default=[], metavar="REPO:FOLDER")
    parser.add_argument("--notes", nargs="+", default=[], type=Path, metavar="REPO")
    parser.add_argument("--knowledge", nargs="+", default=[], metavar="REPO:PLACE")
    parser.add_argument("--sessions", nargs="+", default=[], type=Path, metavar="DIR")
    parser.add_argument("--in-process", action="store_true", help="the same code, but quicker")
    options = parser.parse_args()
    with rendered(profile="custom", features=["store"]) as root:
        run(Session(root, hook_in_process if options.in_process else hook), options)


if __name__ == "__main__":
    main()
