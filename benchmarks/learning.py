"""Learning: what it costs, and how good its lessons are. docs/learning.md has the method.

python benchmarks/learning.py cost TRANSCRIPTS...
python benchmarks/learning.py quality CLONE LABELS VERDICTS
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from common import cpu_time, hook, medians, peak_megabytes, rendered
from hooks import REPLY, words
from memhooks.api import PERSONAL_FILE, Project, RecordWriter, Store, content_from_text


def cost(*folders: str) -> None:
    paths = sorted(path for folder in folders for path in Path(folder).rglob("*.jsonl"))
    with rendered(profile="full") as root:
        for part in (paths[::4], paths):
            size, start = sum(path.stat().st_size for path in part), time.perf_counter()
            sent = sum(map(len, requests(root, *part)))
            seconds = time.perf_counter() - start
            peak = peak_megabytes(root, "learn", "--dry-run", "--from", *map(str, part))
            print(
                f"{size / 1e6:.0f} MB: {seconds / size * 1e8:.1f} s for each 100 MB, "
                f"a peak of {peak:.0f} MB, and {sent / size:.2%} is sent"
            )
        store = Store(Project(str(root)))
        for _ in range(500):
            text = f"{words(18)} test commit branch."
            draft = {"category": "preference", "title": text[:100], "tags": ["lesson"]}
            writer = RecordWriter(
                store, {**draft, "content": content_from_text("preference", text)}
            )
            writer.create(True, origin="learned", unreviewed=True)
        alone = [sum(map(len, requests(root, path))) for path in paths[::8]]
        together = sum(map(len, requests(root, *paths))) / len(paths)
        print(
            f"characters a session, with 500 lessons: {sum(alone) / len(alone):.0f} in a request "
            f"of its own, {together:.0f} in batches"
        )
    hooks_time(paths[0])


def requests(root: Path, *paths: Path) -> list[str]:
    command = ["sh", root / ".claude/hooks/mem", "learn", "--dry-run", "--json", "--from", *paths]
    return json.loads(subprocess.check_output(command))["requests"]


def hooks_time(transcript: Path) -> None:
    payload = {"transcript_path": str(transcript), "last_assistant_message": REPLY}
    with rendered(profile="full") as root, rendered(profile="full") as without:
        setup = without / ".claude/hooks/memhooks/setup.json"
        content = json.loads(setup.read_text())
        for names in content["handlers"].values():
            names[:] = [name for name in names if name != "learning"]
        setup.write_text(json.dumps(content))
        for each in (root, without):  # With no program to ask, learning would do less.
            (each / PERSONAL_FILE).write_text('{"learning.command": ["true"]}')
        for event in ("SessionStart", "Stop", "SessionEnd"):
            works = (lambda r=r, e=event: hook(r, e, **payload) for r in (root, without))
            ours, bare = medians(*works, rounds=60, clock=cpu_time)
            print(f"{event}: {ours / bare - 1:+.1%} with learning")


def quality(clone: str, labels_file: str, verdicts_file: str) -> None:
    """LABELS lists {id, occurrences: [{session, at, correction}]}. VERDICTS gives each lesson in
    the clone {verdict: good, weak or wrong; labels: the ids that it covers; duplicate: a flag}.
    """
    labels, verdicts = (json.loads(Path(p).read_text()) for p in (labels_file, verdicts_file))
    lessons = [each for each in Store(Project(clone)).records(private=True) if each.is_lesson]
    active = [verdicts[each.id] for each in lessons if each.status == "active"]
    found = held = repeats = 0
    for label in labels:
        covering = [each for each in lessons if label["id"] in verdicts[each.id]["labels"]]
        quotes = [quote for each in covering for quote in each.evidence]
        found += bool(covering)
        first = min(label["occurrences"], key=lambda each: each["at"])
        for each in label["occurrences"]:
            if each["correction"] and each["session"] != first["session"]:
                repeats += 1
                held += any(
                    q["at"] < each["at"] and q["session"] != each["session"] for q in quotes
                )
    print(f"labelled lessons learned: {found} of {len(labels)}")
    print(f"repeated corrections whose lesson came from an earlier session: {held} of {repeats}")
    counts = {
        name: [each["verdict"] for each in active].count(name) for name in ("good", "weak", "wrong")
    }
    print(
        f"{len(active)} lessons: {counts}, {sum(each['duplicate'] for each in active)} duplicates"
    )


if __name__ == "__main__":
    {"cost": cost, "quality": quality}[sys.argv[1]](*sys.argv[2:])
