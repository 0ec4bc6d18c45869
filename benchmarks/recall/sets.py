"""Reads the outside data sets, and divides each into a part for tuning and a part held out."""

from __future__ import annotations

import json
import re
import subprocess
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memhooks.api import transcripts

SHORT_SETS = ("cosqa", "locomo", "stackfaq")
NOTES = ".claude/memory/"
FEWEST_NOTES = 8
CHORE = r"(?i)\b(bump|typos?|lint\w*|readme|changelog|formatting|whitespace)\b"
NO_CHORE = r"(?i)adr|\(deps|bump \S+ from"  # About an ADR, or one of a bot's thousand bumps.
CITATION = r"\b(?i:adr)[-_ /#]*0*(\d+)\b"
ADR_FILE = r"(?i)/(?:adr-)?0*([1-9]\d*)[^/]*\.md$"
CITING_FILES = ("*.md", "*.go", "*.py", "*.cs", "*.ts", "*.tf")
TEXT_FILE = r"(?i)^(?!CLAUDE|AGENTS|.claude/(?!memory)).*\.(md.?|rst)$"
MOST_OF_A_REPO = 60
LINK = r"\[\[([^\]|#]+)|\]\(([^)#\s]+)\.md[)#]"
Row = dict[str, Any]


@dataclass
class Task:
    prompt: str
    needed: set[str]
    files: list[str] = field(default_factory=list)

    def share_in(self, shown: set[str]) -> float:
        return len(shown & self.needed) / len(self.needed)


@dataclass
class Memory:
    """One project's memory, the tasks that need it, and by kind the prompts that need none."""

    records: list[Row] = field(default_factory=list)
    documents: dict[str, str] = field(default_factory=dict)
    tasks: list[Task] = field(default_factory=list)
    noise: dict[str, list[str]] = field(default_factory=dict)
    has_no_setting: bool = False


def in_split(key: str, split: str) -> bool:
    return split in ("all", "held-out" if zlib.crc32(key.encode()) & 8 else "tuning")


def short_set(data: Path, name: str, split: str) -> list[Memory]:
    records = read(data / name / "records.jsonl")
    noise = {"off-topic": _off_topic(data, name, split)}
    return [
        Memory([r for r in records if r["group"] == group], {}, tasks, noise)
        for group, tasks in _tasks(data / name, split).items()
    ]


def adr_set(data: Path, split: str) -> list[Memory]:
    documents, chores = read(data / "adr/documents.jsonl"), read(data / "adr/chores.jsonl")
    memories = []
    for group, tasks in _tasks(data / "adr", split).items():
        own = [c["text"] for c in chores if c["group"] == group and in_split(c["text"], split)]
        texts = {row["path"]: row["text"] for row in documents if row["group"] == group}
        noise = {
            "chores": own,
            **everyday(data, split),
            "off-topic": _off_topic(data, "cosqa", split),
        }
        memories.append(Memory([], texts, tasks, noise))
    return memories


def mixed_set(data: Path, name: str, split: str) -> list[Memory]:
    """A short set whose stores also hold ADRs: each store those of another repo, largest first."""
    adrs = sorted(adr_set(data, split), key=lambda memory: -len(memory.documents))
    memories = short_set(data, name, split)
    for at, memory in enumerate(memories, SHORT_SETS.index(name)):
        memory.documents = adrs[at % len(adrs)].documents
    return memories


def everyday(data: Path, split: str) -> dict[str, list[str]]:
    """Model-written prompts like "ship it": ours, and those among the off-topic prompts."""
    prompts = Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines()
    prompts += [r["text"] for r in read(data / "cosqa/offtopic.jsonl") if r["kind"] == "generic"]
    return {"everyday": [text for text in prompts if in_split(text, split)]}


def real_prompts(folders: list[Path]) -> list[str]:
    """What people typed in these folders' sessions, in an order that mixes them."""
    sessions = transcripts.at(list(map(str, folders)))
    typed = {m.text.strip() for each in sessions for m in each.speech() if m.role == "user"}
    return sorted(filter(None, typed), key=lambda text: zlib.crc32(text.encode()))


def adrs_of_repo(data: Path, repo: Path, folder: str) -> Memory:
    """A repo's ADRs. A task is a commit subject or a line that cited one, less the citation."""
    paths = git(repo, "ls-tree", "-r", "--name-only", "HEAD", f"{folder}/").splitlines()
    numbers = {p: found[1] for p in paths if (found := re.search(ADR_FILE, p))}
    subjects = git(repo, "log", "--no-merges", "--format=%s").splitlines()
    lines = git(repo, "grep", "-hiIE", "adr[-_ /#]*[0-9]", "HEAD", "--", *CITING_FILES).splitlines()
    tasks = {}
    for text in [*subjects, *(line for line in lines if not re.match(r"\s*([#|]|. \[)", line))]:
        cited = set(re.findall(CITATION, text))
        needed = {path for path, number in numbers.items() if {number} == cited}
        prompt = re.sub(rf"{CITATION}\S*|\]\(\S*|http\S*", "", text).strip()
        if len(needed) == 1 and 5 <= len(re.findall(r"[A-Za-z]{3,}", prompt)) <= 50:
            tasks[prompt] = Task(prompt, needed)
    chores = {s for s in subjects if re.search(CHORE, s) and not re.search(NO_CHORE, s)}
    noise = {"chores": _sample(chores), **everyday(data, "all")}
    return Memory(
        [], _texts(repo, "HEAD", list(numbers)), [tasks[p] for p in _sample(tasks)], noise
    )


def knowledge_of_repo(data: Path, repo: Path, place: str) -> Memory:
    """All of a repo's text files, to be found with no setting.

    A task is the subject of a commit that changed other files and wrote one note at `place`.
    """
    paths = git(repo, "ls-tree", "-r", "--name-only", "HEAD").splitlines()
    texts = [path for path in paths if re.search(TEXT_FILE, path)]
    tasks = {}
    log = git(repo, "log", "--no-merges", "--no-renames", "--format=%x00%s", "--name-only")
    for commit in log.split("\0")[1:]:
        subject, *changed = filter(None, commit.splitlines())
        notes = {path for path in changed if path.startswith(place) and path in texts}
        if len(notes) == 1 and len(changed) > 1:
            tasks[subject] = Task(subject, notes)
    chosen = [tasks[subject] for subject in _sample(tasks)]
    return Memory([], _texts(repo, "HEAD", texts), chosen, everyday(data, "all"), True)


def _sample(texts: Iterable[str]) -> list[str]:
    return sorted(texts, key=lambda text: zlib.crc32(text.encode()))[:MOST_OF_A_REPO]


def notes_replay(data: Path, repo: Path, split: str) -> Iterator[Memory]:
    """For each commit that wrote a note: the notes before it, and the commit as a task.

    It needed the earlier notes that it edits, and those to which its new lines link.
    """
    noise = everyday(data, split)  # For the latest commit only, which has the most notes.
    for line in git(repo, "log", "--no-merges", "--format=%H %P %s", "--", NOTES).splitlines():
        commit, parent, subject = [*line.split(" ", 2), ""][:3]
        if not parent or not in_split(commit, split):
            continue
        changed = git(repo, "diff", "--name-only", "--no-renames", parent, commit).splitlines()
        before = git(repo, "ls-tree", "-r", "--name-only", parent, NOTES).splitlines()
        earlier, written = list(filter(_is_note, before)), list(filter(_is_note, changed))
        files = [path for path in changed if not path.startswith(NOTES)]
        if len(earlier) < FEWEST_NOTES or not written or not files:
            continue
        diff = git(repo, "diff", "-U0", parent, commit, "--", *written).splitlines()
        added = "\n".join(line for line in diff if line.startswith("+"))
        linked = {_name(note or path) for note, path in re.findall(LINK, added)}
        if needed := {path for path in earlier if path in written or _name(path) in linked}:
            yield Memory([], _texts(repo, parent, earlier), [Task(subject, needed, files)], noise)
            noise = {}


def _off_topic(data: Path, name: str, split: str) -> list[str]:
    texts = (row["text"] for row in read(data / name / "offtopic.jsonl"))
    return [text for text in texts if in_split(text, split)]


def _is_note(path: str) -> bool:
    return path.startswith(NOTES) and path.endswith(".md") and not path.endswith("/MEMORY.md")


def _name(link: str) -> str:
    return link.strip().rpartition("/")[2].removesuffix(".md").replace("_", "-").lower()


def _texts(repo: Path, commit: str, paths: list[str]) -> dict[str, str]:
    asked = "".join(f"{commit}:{path}\n" for path in paths).encode()
    command = ["git", "-C", str(repo), "cat-file", "--batch=%(objectsize)"]
    rest = subprocess.run(command, input=asked, capture_output=True, check=True).stdout
    texts = {}
    for path in paths:
        size, _, rest = rest.partition(b"\n")
        texts[path], rest = rest[: int(size)].decode(errors="replace"), rest[int(size) + 1 :]
    return texts


def _tasks(folder: Path, split: str) -> dict[str, list[Task]]:
    """By store. Queries for one record fall on one side of the split, as some are paraphrases."""
    tasks: dict[str, list[Task]] = {}
    for row in read(folder / "queries.jsonl"):
        own = tasks.setdefault(row["group"], [])
        if in_split(row["relevant"][0], split):
            own.append(Task(row["text"], set(row["relevant"])))
    return dict(sorted(tasks.items()))


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def git(repo: Path, *arguments: str) -> str:
    command = ["git", "-C", str(repo), "-c", "core.quotePath=false", *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")
