"""The store's promises."""

import re
from pathlib import PurePosixPath

from memhooks.api import FOLDERS
from memsetup.doctor.conversation import Turn
from memsetup.doctor.promises.promise import SwitchedOff, Trial, promise, require_on
from memsetup.doctor.promises.samples import (
    GIST,
    RETRIEVAL,
    TOPIC,
    draft_on,
    draft_on_topic,
    plant,
    record_file,
    saving,
)
from memsetup.doctor.scratch import Scratch


@promise(
    "store", "A memory is recalled on a matching prompt", "UserPromptSubmit", for_any_agent=True
)
def recall(scratch: Scratch) -> Trial:
    """a sample record was not recalled; long CORE rules can leave no room for it"""
    plant(scratch, draft_on_topic(scratch))
    return Trial(Turn(f"What is the {TOPIC}?"), lambda heard: heard.text.count(GIST) == 1)


@promise("store", "A document is recalled where it lies", "UserPromptSubmit")
def document_recalled(scratch: Scratch) -> Trial:
    """a sample ADR was not recalled; `sh .claude/hooks/mem status` says which folders are read"""
    require_on(scratch, *RETRIEVAL, "documents.paths")
    subject, decision = "basalt aqueduct grouting", "Grout each joint with pumice mortar"
    path = _document_path(scratch.original.settings["documents.paths"][0].replace("...", "adr"))
    scratch.write(path, f"# 1. {subject}\n\n## Status\n\nAccepted\n\n## Decision\n\n{decision}.\n")
    return Trial(Turn(f"How do we do {subject}?"), lambda heard: decision in heard.text)


def _document_path(pattern: str) -> str:
    """A file that a folder or glob of `documents.paths` names."""
    path = PurePosixPath(re.sub(r"\*+|\?", "1", pattern.strip().replace("\\", "/")).lstrip("/"))
    if {"..", "~"} & set(path.parts) or "[" in pattern:
        raise SwitchedOff(f"no sample can be put in {pattern}")
    return str(path if path.suffix.lower() == ".md" else path / "0001-grouting.md")


@promise(
    "store",
    "A file's memory arrives when the model reads the file",
    "PostToolUse",
    for_any_agent=True,
)
def file_recalled(scratch: Scratch) -> Trial:
    """a sample record that cites a file did not come when that file was read"""
    require_on(scratch, "retrieval.max_per_turn")
    name, title = "lighthouse.txt", "Obsidian lens polishing rota"
    plant(scratch, draft_on(scratch, title) | {"related_files": [name]})
    scratch.write(name, "Nothing yet.\n")
    # A file that git shows as changed would bring its memories at the session's start.
    scratch.commit(name)
    turn = Turn("Have a look.", [scratch.agent.read(scratch.root / name)])
    return Trial(turn, lambda heard: title in "".join(heard.news[1:]))


@promise("store", "A direct write to a record is refused", "PreToolUse", for_any_agent=True)
def direct_write_refused(scratch: Scratch) -> Trial:
    """the write guard did not answer; `memsetup check` reports an edited runtime"""
    name, text = record_file(draft_on(scratch, "Direct"))
    path = scratch.root / name
    write = scratch.agent.write(path, text)
    turn = Turn("Write it directly.", [write], expects_refusal=True)
    # The guard's own advice: the client refuses any write that it would have asked about.
    return Trial(turn, lambda heard: "mem create" in "".join(heard.news[1:]) and not path.exists())


@promise("store", "A record is saved with no approval", "PreToolUse", for_any_agent=True)
def record_saved(scratch: Scratch) -> Trial:
    """nothing was saved; try `sh .claude/hooks/mem status`"""
    draft = draft_on(scratch, "Pelican")
    folder = scratch.root / "_memory" / FOLDERS[draft["category"]]
    turn = Turn("Store this one.", saving(scratch, "save", "create", draft))
    return Trial(turn, lambda _: any(folder.glob("pelican*.json")))


@promise("store", "A failed call recalls its runbook", "PostToolUseFailure")
def runbook_on_failure(scratch: Scratch) -> Trial:
    """a sample runbook did not follow its error; a `deny` rule may remove the Bash tool"""
    require_on(scratch, "automation.tasks.enabled")
    name, remedy = "marmoset-manifest.lock", "Regenerate the marmoset manifest"
    error = f"ls: cannot access '{name}': No such file or directory"
    content = {"trigger": error, "steps": [remedy], "verification": "It is listed"}
    plant(scratch, {"category": "runbook", "title": name, "tags": ["ls"], "content": content})
    turn = Turn("Try that again.", [scratch.agent.shell(f"ls {name}")])
    return Trial(turn, lambda heard: remedy in "".join(heard.news[1:]))
