"""The store's promises."""

from memhooks.features.store.record import FOLDERS
from memsetup.doctor.conversation import Turn
from memsetup.doctor.promises.promise import Trial, promise
from memsetup.doctor.promises.samples import GIST, TOPIC, draft_on_topic, mem_with_draft, plant
from memsetup.doctor.scratch import Scratch
from memsetup.harness import Call


@promise("store", "A memory is recalled on a matching prompt", "UserPromptSubmit")
def recall(scratch: Scratch) -> Trial:
    """a sample record was not recalled; long CORE rules can leave no room for it"""
    plant(scratch, draft_on_topic(scratch))
    return Trial(Turn(f"What is the {TOPIC}?"), lambda heard: GIST in heard.text)


@promise("store", "A direct write to a record is refused", "PreToolUse")
def direct_write_refused(scratch: Scratch) -> Trial:
    """the write guard did not answer; `memsetup check` reports an edited runtime"""
    path = scratch.root / "_memory/decisions/direct.json"
    write = Call("Write", {"file_path": str(path), "content": "{}"})
    turn = Turn("Write it directly.", [write], expects_refusal=True)
    # The guard's own advice: the client refuses any write that it would have asked about.
    return Trial(turn, lambda heard: "mem create" in "".join(heard.news[1:]) and not path.exists())


@promise("store", "A record is saved through `mem`", "PreToolUse")
def record_saved(scratch: Scratch) -> Trial:
    """`mem create` saved nothing; try `sh .claude/hooks/mem status`"""
    draft = {**draft_on_topic(scratch), "title": "Pelican"}
    folder = scratch.root / "_memory" / FOLDERS[draft["category"]]
    turn = Turn("Store this one.", mem_with_draft(scratch, "create", draft))
    return Trial(turn, lambda _: any(folder.glob("pelican*.json")))
