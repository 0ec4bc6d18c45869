"""`mem add` and `mem edit`: how a person writes a record."""

from __future__ import annotations

import os
import sys

from memhooks.core import files
from memhooks.core.drafts import DRAFT_LIMIT
from memhooks.core.errors import MemError
from memhooks.recall.by_file import from_root
from memhooks.records.form import Form
from memhooks.records.from_text import content_from_text
from memhooks.records.validation import DRAFT_FIELDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memhooks.core.commands import Call
    from memhooks.features.store.service import StoreService

    Values = dict[str, Any]

HOW_TO = (
    "Write each value under its heading, then save the file and close the editor.\n"
    "To cancel, leave the file as it is. Text above the first heading is ignored.\n"
)
ADDING = "A new {category} record. `mem add --category NAME` starts another kind.\n"
EDITING = "The record {id}. To reverse it, cancel, and run `mem add --supersedes {id}`.\n"


def add(call: Call, service: StoreService) -> None:
    fields = _given_fields(call)

    def save(changes: Values) -> Values:
        content = {**fields["content"], **changes.get("content", {})}
        given = {key: value for key, value in content.items() if value is not None}
        return service.create({**fields, **changes, "content": given}, call.private)

    if call.text is not None:
        record = save({})
    else:
        _require_terminal(call, 'Give a title and a text: mem add "TITLE" "TEXT"')
        if call.supersedes and not call.title:
            old = service.to_edit(call.supersedes)
            fields |= {name: old.get(name) or None for name in DRAFT_FIELDS}
            fields["supersedes"], call.private = old["id"], call.private or old["private"]
        record = _through_editor(call, Form(fields), ADDING.format(**fields), save)
    call.show(record, f"Saved {record['id']} in {call.project.shown(record['path'])}")


def edit(call: Call, service: StoreService) -> None:
    _require_terminal(call, "Write the changed fields to a draft, and run: mem update ID DRAFT")
    old = service.to_edit(call.id)

    def save(changes: Values) -> Values:
        return service.update(old["id"], changes, old["version"], forget=call.forget)

    record = _through_editor(call, Form(old), EDITING.format(**old), save)
    call.show(record, f"Saved {record['id']} in {call.project.shown(record['path'])}")


def _given_fields(call: Call) -> Values:
    check = {"match": call.check_command or call.check_text, "unless": call.unless}
    check = {key: value for key, value in {**check, "unless_ran": call.unless_ran}.items() if value}
    return {
        "category": call.category,
        "title": call.title or "",
        "tags": call.tag or [call.category.replace("_", "-")],
        "content": content_from_text(call.category, call.text or "", call.why),
        "related_files": call.file and [_cited(call, path) for path in call.file],
        "commands": call.command,
        "tools": call.tool,
        "always": call.always or None,
        "check": {"on": "added_text" if call.check_text else "command", **check} if check else None,
        "supersedes": call.supersedes,
    }


def _cited(call: Call, path: str) -> str:
    """A path as records cite it. It may have been typed from the current folder."""
    places = [os.path.abspath(path)] if os.path.lexists(path) else []
    return [*from_root(call.project, places), path][0]


def has_terminal(call: Call) -> bool:
    return not call.by_agent and sys.stdin.isatty() and sys.stdout.isatty()


def _require_terminal(call: Call, other_way: str) -> None:
    """An editor runs any program that a variable names, so the pre-approved `mem` starts none."""
    if not has_terminal(call):
        raise MemError(f"The editor is only for a person at a terminal. {other_way}")


def _through_editor(
    call: Call, form: Form, opening: str, save: Callable[[Values], Values]
) -> Values:
    """Offer the editor until the text can be saved. Whatever goes wrong, the text is kept."""
    path = call.project.local("drafts", f"record-{os.urandom(3).hex()}.md")
    files.write_text(path, f"{opening}{HOW_TO}\n{form.text()}", durable=False)
    while True:
        _run_editor(path)
        try:
            changes = form.changes(files.read_text(path, DRAFT_LIMIT))
            record = save(changes) if changes else None
        except MemError as error:
            call.warn([str(error)])
            if _wants_to_edit_again():
                continue
            raise MemError(f"Nothing was saved. Your text is in {path}") from None
        files.remove(path)
        if record is None:
            raise MemError("Nothing was changed, so nothing was saved.")
        return record


def _run_editor(path: str) -> None:
    """As git does it: the variable holds a shell command, which may have arguments."""
    import shlex
    import subprocess

    is_windows = sys.platform == "win32"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or ("notepad" if is_windows else "vi")
    quoted = f'"{path}"' if is_windows else shlex.quote(path)
    if status := subprocess.call(f"{editor} {quoted}", shell=True):
        raise MemError(
            f"`{editor}` ended with status {status}, so nothing was saved. The text is in {path}. "
            "Set EDITOR to choose another editor."
        )


def _wants_to_edit_again() -> bool:
    try:
        return input("Edit it again? [Y/n] ").strip().lower() in ("", "y", "yes")
    except (EOFError, KeyboardInterrupt):
        return False
