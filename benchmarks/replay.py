"""Replay real Claude Code sessions through the hooks, each with the lessons learned before it.

    python benchmarks/replay.py SESSIONS LEARNED.json LABELS.json [REFUSALS.jsonl]

SESSIONS is a folder of transcripts whose names sort by time. LEARNED.json is {"lessons": [{"id",
"labels", "versions": [{"after": session, "record": JSON or null}]}]}. LABELS.json is [{"id",
"checkable", "occurrences": [{"session", "at", "correction"}]}]. REFUSALS.jsonl gets each call that
a check refused, for a judge. The hooks run in this process, and nothing in a transcript is run.

A lesson is in time if the context had it before the turn that the person corrected, or got it in
that turn with the prompt, a read or a refusal. One that follows an edit or a command is late.
"""

import json
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from common import rendered
from memhooks.api import FOLDERS, Project, answer, host_of_hook

Json = dict[str, Any]
FOLLOWED = ("Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Bash")
SLASH_COMMAND = re.compile(r"<command-name>(.*?)<.*?(?:<command-args>(.*?)</|$)", re.DOTALL)


@dataclass
class Moment:
    """Something that reached the model or ended its context, and how."""

    time: str
    kind: str
    ids: list[str] = field(default_factory=list)


class Replay:
    def __init__(self, root: Path, transcript: Path) -> None:
        self.root, self.session = root, transcript.stem.partition("_")[2] or transcript.stem
        self.moments: list[Moment] = []
        self.refusals: list[Json] = []
        self._time = self._prompt = self._cwd = ""
        entries = list(_entries(transcript))
        results = {
            block["tool_use_id"]: {**block, "details": entry.get("toolUseResult")}
            for entry in entries
            for block in _blocks(entry, "tool_result")
        }
        self._hook("start", "SessionStart", source="startup")
        for entry in entries:
            self._time, self._cwd = entry.get("timestamp", ""), self._cwd or entry.get("cwd", "")
            if entry.get("isCompactSummary"):
                self.moments.append(Moment(self._time, "compaction"))
                self._hook("start", "SessionStart", source="compact")
            elif prompt := _typed(entry):
                self._prompt = prompt
                self._hook("prompt", "UserPromptSubmit", prompt=prompt)
            for use in _blocks(entry, "tool_use"):
                self._call(use, results.get(use["id"], {}))

    def before(self, time: str) -> tuple[list[Moment], list[Moment]]:
        """What the context had before the turn that ends at this time, and what it got in it."""
        past = [moment for moment in self.moments if moment.time[:19] < time[:19]]
        kinds = [moment.kind for moment in past]
        worked = max((n for n, kind in enumerate(kinds) if kind == "call"), default=len(past))
        turn = max((n for n, kind in enumerate(kinds[:worked]) if kind == "prompt"), default=0)
        context = max((n for n, kind in enumerate(kinds[:turn]) if kind == "compaction"), default=0)
        return past[context:turn], past[turn:]

    def _call(self, use: Json, result: Json) -> None:
        self.moments.append(Moment(self._time, "call"))
        name, text = use["name"], json.dumps(use["input"])
        given = json.loads(text.replace(self._cwd, str(self.root)) if self._cwd else text)
        details = result.get("details") if isinstance(result.get("details"), dict) else {}
        self._lay_out(given.get("file_path", ""), details)
        call = {"tool_name": name, "tool_input": given}
        if name != "Read":
            self._hook("after a change", "PreToolUse", **call)
        if result.get("is_error"):
            self._hook("after a change", "PostToolUseFailure", error=str(result["content"]), **call)
        elif name in FOLLOWED:
            self._lay_out(given.get("file_path", ""), {})
            kind = "read" if name == "Read" else "after a change"
            self._hook(kind, "PostToolUse", tool_response=details, **call)

    def _lay_out(self, name: str, details: Json) -> None:
        """Put a call's file where it was, with its text if the transcript has that."""
        path = Path(name).resolve()
        below = path.relative_to(self.root).parts if path.is_relative_to(self.root) else ()
        if not below or below[0] in (".git", "_memory") or below[:2] == (".claude", "hooks"):
            return
        text = details.get("originalFile") or details.get("file", {}).get("content")
        if details.get("type") == "create" or path.is_dir() or any(map(Path.is_file, path.parents)):
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        if text or not path.exists():
            path.write_text(text or "", errors="replace")

    def _hook(self, kind: str, event: str, **payload: Any) -> None:
        payload |= {"hook_event_name": event, "session_id": self.session, "cwd": str(self.root)}
        printed = answer(Project(str(self.root)), json.dumps(payload).encode(), host_of_hook([]))
        reply = json.loads(printed or "{}").get("hookSpecificOutput", {})
        refusal = (
            reply["permissionDecisionReason"] if reply.get("permissionDecision") == "deny" else ""
        )
        ids = re.findall(r"(?m)^- (\S+) \(", refusal or reply.get("additionalContext", ""))
        if stopped := re.match(r"This call fails the check of (.*?), so", refusal):
            self.moments.append(Moment(self._time, "stopped", stopped[1].split(", ")))
            call = json.dumps(payload["tool_input"], ensure_ascii=False).replace(
                str(self.root), "."
            )
            place = {"session": self.session, "at": self._time, "prompt": self._prompt[:600]}
            self.refusals.append({**place, "refusal": refusal, "call": call[:3000]})
        if ids or kind == "prompt":
            self.moments.append(Moment(self._time, "held" if refusal else kind, ids))


def _entries(transcript: Path) -> Iterator[Json]:
    for line in transcript.read_bytes().splitlines():
        try:
            entry = json.loads(line)
        except ValueError:
            continue  # Redaction has broken a few lines.
        if entry.get("type") in ("user", "assistant") and not entry.get("isSidechain"):
            yield entry


def _blocks(entry: Json, kind: str) -> list[Json]:
    content = entry["message"]["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [block for block in blocks if block.get("type") == kind]


def _typed(entry: Json) -> str:
    is_prompt = entry["type"] == "user" and not entry.get("isMeta")
    text = "\n".join(block["text"] for block in _blocks(entry, "text")) if is_prompt else ""
    if command := SLASH_COMMAND.search(text):
        return f"{command[1]} {command[2] or ''}"
    return "" if text.startswith(("<", "[Request interrupted")) else text


def learn_from(root: Path, lessons: list[Json], session: str) -> None:
    """Store each lesson as it was after this session. Its end date has long passed, so it goes."""
    for lesson in lessons:
        for version in (each for each in lesson["versions"] if each["after"] == session):
            for path in root.glob(f".git/memsetup/*/{lesson['id']}.json"):
                path.unlink()
            if record := version["record"]:
                path = root / ".git/memsetup" / FOLDERS[record["category"]] / f"{lesson['id']}.json"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(json.dumps({k: v for k, v in record.items() if k != "expires_at"}))


def judge(replay: Replay, label: Json, ids: set[str], counts: Counter[str]) -> None:
    """`ids` are the stored lessons that say what the labelled one says."""
    for each in label["occurrences"][1:]:
        if each["correction"] and each["session"] == replay.session:
            earlier, turn = replay.before(each["at"])
            in_turn = {moment.kind for moment in turn if ids.intersection(moment.ids)}
            had = any(ids.intersection(moment.ids) for moment in earlier)
            outcomes = {
                "repeated corrections": True,
                "of which the lesson was stored": ids,
                "of which it came in time": had or in_turn - {"after a change"},
                "of which it came in time or late": had or in_turn,
                "repeats of checkable mistakes": label["checkable"],
                "of which a check stopped it": label["checkable"] and "stopped" in in_turn,
            }
            counts.update({name: int(bool(is_so)) for name, is_so in outcomes.items()})


def main(sessions: str, learned: str, labelled: str, refusals: str = "") -> None:
    lessons = json.loads(Path(learned).read_text())["lessons"]
    labels = json.loads(Path(labelled).read_text())
    counts: Counter[str] = Counter()
    shown: list[Counter[str]] = []
    refused: list[Json] = []
    kinds: Counter[str] = Counter()
    with rendered(profile="custom", features=["store"]) as root:
        (root / ".git/info/exclude").write_text("*\n")
        set_up = set(root.iterdir())
        for transcript in sorted(Path(sessions).glob("*.jsonl")):
            stored = {path.stem for path in root.glob(".git/memsetup/*/*.json")}
            replay = Replay(root, transcript)
            for label in labels:
                ids = {each["id"] for each in lessons if label["id"] in each["labels"]}
                judge(replay, label, ids & stored, counts)
            given = [moment for moment in replay.moments if moment.kind != "stopped"]
            shown.append(Counter(moment.kind for moment in given for _ in moment.ids))
            kinds.update(moment.kind for moment in replay.moments)
            refused += replay.refusals
            learn_from(root, lessons, replay.session)
            for path in set(root.iterdir()) - set_up:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        errors = root / ".git/memsetup/log.jsonl"
        assert not errors.exists(), errors.read_text()
    for name, count in counts.items():
        print(f"{name}: {count}")
    last = shown[-(len(shown) // 3) :]
    for name, part in (("all sessions", shown), ("the last third", last)):
        means = {kind: round(n / len(part), 1) for kind, n in sum(part, Counter()).items()}
        print(f"lessons shown a session, in {name}: {sum(means.values()):.1f} {means}")
    print(f"lessons stored at the end: {sum(bool(x['versions'][-1]['record']) for x in lessons)}")
    print(f"of {kinds['call']} calls, {kinds['held']} were held back, {len(refused)} by a check")
    if refusals:
        Path(refusals).write_text("".join(json.dumps(each) + "\n" for each in refused))


if __name__ == "__main__":
    main(*sys.argv[1:])
