"""Questions about a whole category, such as "What tech debt do we have?"."""

from __future__ import annotations

LONGEST_QUESTION = 200
NAMES = {
    "tech_debt": (
        "technical debts",
        "technical debt",
        "tech debts",
        "tech debt",
        "techdebt",
        "debt",
    ),
    "decision": ("decision records", "decisions"),
    "adr": ("adrs",),
    "runbook": ("runbooks", "run books", "playbooks"),
    "constraint": ("constraints",),
    "preference": ("preferences",),
    "session_summary": ("session summaries",),
}
OPENERS = (
    "what",
    "whats",
    "which",
    "list",
    "show",
    "any",
    "do",
    "are",
    "is",
    "give",
    "tell",
    "how",
)
# The words of such a question that say nothing about a subject.
FRAME = frozenset(
    (
        *OPENERS,
        *("s", "ve", "we", "i", "you", "our", "my", "me", "us", "all", "the", "a", "of", "there"),
        *("have", "has", "got", "did", "does", "been", "exist", "exists", "apply", "know", "known"),
        *("made", "make", "taken", "recorded", "saved", "stored", "tracked", "written", "down"),
        *("open", "current", "currently", "outstanding", "left", "still", "now", "so", "far"),
        *("in", "on", "for", "about", "this", "here", "project", "repo", "repository", "codebase"),
        *("team", "memory", "items", "please", "can", "could", "should", "be", "aware", "kind"),
        *("architecture", "architectural", "design", "main", "need", "to", "already"),
        *("right", "at", "moment", "today", "remaining", "remains", "existing", "much", "many"),
        *("biggest", "worst", "most", "important", "top", "are", "were", "was", "carrying", "sort"),
        *("t", "that", "it", "code", "overview", "summary", "everything", "logged", "documented"),
    )
)


def category_asked_for(prompt: str) -> tuple[list[str], str]:
    """The categories that a prompt asks to see, if any, and the subject that it limits them to."""
    if len(prompt) > LONGEST_QUESTION:
        return [], ""
    words = "".join(char if char.isalnum() else " " for char in prompt.lower()).split()
    text = f" {' '.join(words)} "
    for category, names in NAMES.items():
        for name in names:
            if f" {name} " in text:
                rest = text.replace(f" {name} ", " ").split()
                subject = [word for word in rest if word not in FRAME]
                is_asked = not rest or any(word in OPENERS for word in words[:3])
                categories = [category, "adr"] if category == "decision" else [category]
                return (categories, " ".join(subject)) if is_asked else ([], "")
    return [], ""
