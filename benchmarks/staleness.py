"""Replay real repositories' history, and count how many staleness marks are true.

    python benchmarks/staleness.py FOLDER [--part PART] [--unlabelled] [--missed]

FOLDER holds a clone, bare or not, of each repository in REPOSITORIES, under its short name. At
evenly spaced commits, the notes and ADRs of that day are checked against the code of that day.

The rules were fitted on the parts `tuning` and `first`. The part `held-out` was chosen by its
number of documents, unread. `withheld` are the marks that there would be if every name and path
counted, also those that a document tells of as going or past, and names that only tests had used.

The labels are a model's. A mark is true if the document sends its reader to something that is no
longer there. It is false if the document itself tells of the removal, or means something else.
"""

import argparse
import csv
import os
import re
import subprocess
from collections import Counter
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from memhooks.api import (
    DELETED,
    NAME,
    RENAMED,
    RENAMES,
    Claims,
    Comparison,
    History,
    Mark,
    Page,
    Subject,
    names,
)


class Repository(NamedTuple):
    name: str
    last_commit: str
    folders: tuple[str, ...]
    part: str


REPOSITORIES = (
    Repository("0WAQ/gsim-ops", "3f977ce", (".claude/memory",), "tuning"),
    Repository("tendermint/tendermint", "66ac0bf", ("docs/architecture",), "tuning"),
    Repository("A-H-911/acmp", "111a0a9", (".claude/memory", "docs/adrs"), "tuning"),
    Repository("AlexSergey/opensa", "578c348", (".claude/memory",), "tuning"),
    Repository("45ck/Portarium", "df231bc", ("docs/internal/adr",), "tuning"),
    Repository("alphagov/govuk-aws", "81ee9f6", ("docs/architecture/decisions",), "tuning"),
    Repository("celestiaorg/celestia-app", "74614c2", ("docs/architecture",), "tuning"),
    Repository("cosmos/interchain-security", "1c995af", ("docs/docs/adrs",), "tuning"),
    Repository("stauntonjr/procurement-intelligence-lab", "0f9d1a4", ("docs/adr",), "tuning"),
    Repository("GTuritto/ubongo", "129807c", ("docs/adr", "docs/architecture"), "tuning"),
    Repository("0Calories/terminal-mmo", "5af3f9c", ("docs/adr",), "first"),
    Repository("0bnoxide/AutoGIS", "6edff67", ("docs/adr",), "first"),
    Repository("0ryant/taudit", "2456810", ("docs/adr",), "first"),
    Repository("2002Bishwajeet/yantra", "ddb6708", ("docs/adr",), "first"),
    Repository("3MagicLabs/Grandplan", "1a68264", ("docs/adr",), "first"),
    Repository("kmcd/xray", "d35345f", ("docs/adr",), "first"),
    Repository("12TribesofIsrael/youtubeoptermizer", "3dec074", (".claude/memory",), "first"),
    Repository("AdielMag/ClashUp", "67f4ddd", (".claude/memory",), "first"),
    Repository("Aleslammer/deathwatch_foundryvtt", "efe362e", (".claude/memory",), "first"),
    Repository("GPCJ/MelloMe_FE_Backup", "b6deca5", (".claude/memory",), "first"),
    Repository("PavelHrdlicka/RobotsAndMutants", "18d0b63", (".claude/memory",), "first"),
    Repository("ycristan/ProjectCountStock", "72fa03e", (".claude/memory",), "first"),
    Repository("4444J99/application-pipeline", "c85fbc2", (".claude/memory",), "held-out"),
    Repository("5mehulhelp5/ai-mms", "35b9c71", (".claude/memory",), "held-out"),
    Repository("GoyacJ/octopus", "abd8fc6", ("docs/architecture",), "held-out"),
    Repository("GriffinAD/dns-fabric", "004d229", ("docs/adr", "docs/architecture"), "held-out"),
    Repository("GuardianWAF/GuardianWAF", "049f977", ("docs/adr",), "held-out"),
    Repository("Guffawaffle/lex", "58b67a8", ("docs/adr",), "held-out"),
    Repository("Gracy-omokoso/lalanda", "0907f3e", ("docs/adr",), "held-out"),
    Repository("cosmos/ibc-go", "ee35255", ("docs/architecture",), "held-out"),
    Repository("celestiaorg/celestia-node", "ee6b643", ("docs/adr",), "held-out"),
)
LABELS = Path(__file__).with_name("staleness_labels.tsv")
STOPS = 6
SAMPLE = 50
WITHHELD, MISSED = "withheld", "missed"


class Finding(NamedTuple):
    clone: Path
    head: str
    document: str
    text: str
    mark: Mark
    # Where it is counted, if not under its mark's kind.
    group: str = ""

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.clone.name, Path(self.document).stem, self.mark.kind, self.mark.claim


class EveryClaim(Claims):
    departing = frozenset()
    is_about_tests = True


def git(clone: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True)
    return done.stdout.decode(errors="replace").strip()


def stops(clone: Path, repository: Repository) -> list[str]:
    """Commits of the main line, from the first with a document to the last."""
    line = ("rev-list", "--first-parent", "--reverse")
    first = git(clone, *line, repository.last_commit, "--", *repository.folders).split()[0]
    commits = git(clone, *line, f"{first}..{repository.last_commit}").split()
    return [commits[(len(commits) - 1) * step // STOPS] for step in range(1, STOPS + 1)]


def documents(history: History, folders: tuple[str, ...]) -> dict[str, str]:
    paths = [p for p in history.files if p.startswith(folders) and p.endswith(".md")]
    paths = [p for p in paths if not re.search("(?i)/(memory|readme|index).md|template", p)]
    texts = dict(history.contents(history.files[path] for path in paths))
    pages = {p: Page(texts[history.files[p]].decode(errors="replace"), Path(p).name) for p in paths}
    return {path: p.without_journal() for path, p in pages.items() if not p.standing.has_ended}


def replay(clone: Path, repository: Repository) -> list[Finding]:
    """Each distinct mark, as it first appeared, and those that were always withheld."""
    found: dict[tuple[str, ...], Finding] = {}
    possible: dict[tuple[str, ...], Finding] = {}
    for head in stops(clone, repository):
        history = History(str(clone), head)
        texts = documents(history, repository.folders)
        start = sum(os.times()[:4])
        subjects = [Subject(path, Claims(text)) for path, text in texts.items()]
        results = Comparison(history).marks(subjects)
        seconds = sum(os.times()[:4]) - start
        literal = [Subject(path, EveryClaim(text)) for path, text in texts.items()]
        for seen, each in ((found, results), (possible, Comparison(history).marks(literal))):
            for (path, text), marks in zip(texts.items(), each, strict=True):
                for finding in (Finding(clone, head, path, text, mark) for mark in marks):
                    seen.setdefault(finding.key, finding)
    sizes = f"{len(history.commits)} commits, {len(texts)} documents"
    print(
        f"{repository.name}: {sizes}, {len(found)} marks; a full check takes {seconds:.1f} s of CPU"
    )
    withheld = [each._replace(group=WITHHELD) for key, each in possible.items() if key not in found]
    return [*found.values(), *withheld]


def git_agrees(finding: Finding) -> bool:
    """Ask ordinary git commands: it is gone, and the commit that the mark names took it away."""
    clone, mark = finding.clone, finding.mark

    def has(commit: str, claim: str) -> bool:
        if mark.kind != NAME:
            return bool(git(clone, "ls-tree", commit, "--", claim))
        hits = git(clone, "grep", "-zIwF", "-e", claim, commit).split("\n")
        return any(
            names.is_code(place.partition(":")[2])
            and claim.encode() in names.without_comments(line.encode())
            for place, _, line in (hit.partition("\0") for hit in hits)
        )

    if has(finding.head, mark.claim) or not mark.commit:
        return False
    if mark.kind == RENAMED:
        return has(finding.head, mark.now) and not has(mark.commit, mark.claim)
    last = mark.now or mark.claim
    return has(f"{mark.commit}^", last) and not has(mark.commit, last)


def missed(clone: Path, repository: Repository, marked: list[Finding]) -> list[Finding]:
    """At the last commit: whatever a document has in backticks that the repository once had, has
    no longer, and no mark names. This is an upper bound: many are told as history."""
    history = History(str(clone), git(clone, "rev-parse", repository.last_commit))
    texts = documents(history, repository.folders)
    spans = {
        path: set(re.findall(r"`([\w./-]{3,})(?:\(\))?`", text)) for path, text in texts.items()
    }
    everything = set().union(*spans.values())
    absent = names.absent(everything, names.committed_code(history, history.files))
    gone_names = names.removers(history, absent, len(history.commits))
    with closing(history.changes("-c", *RENAMES)) as log:
        changes = [(change.old_path, commit) for commit, each in log for change in each]
    gone = {
        path: commit for path, commit in changes[::-1] if path not in history.files
    } | gone_names
    seen = {(finding.document, finding.mark.claim) for finding in marked}
    return [
        Finding(clone, history.head, path, texts[path], Mark(MISSED, span, gone[span]))
        for path in texts
        for span in sorted(spans[path])
        if span in gone and (path, span) not in seen
    ]


def was_edited_since(finding: Finding) -> bool:
    """Whether the document was last written when the thing had already gone."""
    edit = git(finding.clone, "log", "-1", "--format=%H", finding.head, "--", finding.document)
    return git(finding.clone, "merge-base", edit, finding.mark.commit) == finding.mark.commit


def sample(findings: list[Finding]) -> list[Finding]:
    """The same ones in every run, and at most three of one document."""
    taken: Counter[str] = Counter()
    chosen = []
    for finding in sorted(findings, key=lambda f: sha256(repr(f.key).encode()).digest()):
        taken[finding.document] += 1
        chosen += [finding] * (taken[finding.document] <= 3)
    return chosen[:SAMPLE]


def show(finding: Finding) -> None:
    """What a labeller needs: the mark, its commit, and where the document makes the claim."""
    subject = git(finding.clone, "log", "-1", "--format=%s", finding.mark.commit or finding.head)
    print("\t".join(finding.key), f"\n    -> {finding.mark.now} ({subject[:70]})")
    text, claim = " ".join(finding.text.split()), finding.mark.claim
    cited = next(filter(text.__contains__, (claim, Path(claim).name)), claim)
    whole = list(re.finditer(rf"(?<!\w){re.escape(cited)}(?!\w)", text))
    for match in whole[:1] + whole[1:][-1:]:
        print(f"    …{text[max(match.start() - 130, 0) : match.end() + 90]}…")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("tuning", "first", "held-out"), default="held-out")
    parser.add_argument("--unlabelled", action="store_true", help="print what lacks a label")
    parser.add_argument("--missed", action="store_true", help="also look for what has no mark")
    options = parser.parse_args()
    with LABELS.open(encoding="utf-8") as file:
        labels = {tuple(row[:4]): row[4] == "yes" for row in csv.reader(file, delimiter="\t")}
    findings = []
    for repository in REPOSITORIES:
        if repository.part == options.part:
            clone = options.folder / repository.name.partition("/")[2]
            marked = replay(clone, repository)
            findings += marked + (missed(clone, repository, marked) if options.missed else [])
    for kind in (RENAMED, DELETED, NAME, WITHHELD, *[MISSED] * options.missed):
        found = [finding for finding in findings if (finding.group or finding.mark.kind) == kind]
        chosen = sample(found)
        verdicts = [labels[finding.key] for finding in chosen if finding.key in labels]
        doubted = [each for each in chosen if kind != MISSED and not git_agrees(each)]
        agreed = f"git agrees with {len(chosen) - len(doubted)}; "
        if kind == MISSED:
            agreed = f"{sum(map(was_edited_since, chosen))} were edited after the removal; "
        print(f"{kind}: {len(found)}. Of a sample of {len(chosen)}: {agreed}", end="")
        print(f"the document is out of date in {sum(verdicts)} of {len(verdicts)} labelled")
        for finding in doubted:
            print(
                "  git does not agree:", *finding.key, finding.head[:10], finding.mark.commit[:10]
            )
        for finding in chosen:
            if options.unlabelled and finding.key not in labels:
                show(finding)


if __name__ == "__main__":
    main()
