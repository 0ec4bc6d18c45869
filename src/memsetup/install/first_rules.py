"""Where a project's first CORE rules go: in CLAUDE.md, unless that would hide other instructions.

While there is a CLAUDE.md, Claude Code loads no AGENTS.md above it, beside it or below it, and
OpenCode loads no CONTEXT.md. A file in .claude/rules/ hides nothing.
"""

import os
from pathlib import Path

from memhooks.api import read_text
from memsetup.catalog import Catalog
from memsetup.git import ask
from memsetup.install.installation import Installation
from memsetup.install.place import relative
from memsetup.install.plan import Plan

CLAUDE_MD = "CLAUDE.md"
RULES_FILE = ".claude/rules/core-rules.md"
FIRST_RULES = (CLAUDE_MD, RULES_FILE)
AGENTS_MD = "AGENTS.md"
# Version 0.2.0 put this below the title. It does nothing for a session in a subfolder.
IMPORT = f"\n@{AGENTS_MD}\n"
OTHERS_CODE = (".git", "node_modules", "site-packages", "worktrees")


def personal_name(path: str) -> str:
    """The name in a --local set-up: a pull overwrites an ignored file that the team then adds."""
    return f"{path.removesuffix('.md')}.local.md"


def hidden_by_claude_md(root: Path) -> list[str]:
    """The instruction files that a CLAUDE.md in `root` hides, by their paths from there."""
    names = (AGENTS_MD, f".claude/{AGENTS_MD}", "CONTEXT.md")
    files = [folder / name for folder in (root, *root.parents) for name in names]
    listed = ask(root, "ls-files", "-zoi", "--exclude-standard", "--directory") or ""
    ignored = {root / path for path in listed.split("\0")}
    for folder, inner, _ in os.walk(root):
        inner[:] = [n for n in inner if n not in OTHERS_CODE and Path(folder, n) not in ignored]
        files.append(Path(folder, AGENTS_MD))
    return sorted({relative(file, root) for file in files if os.path.isfile(file)})


def stop_hiding(plan: Plan, catalog: Catalog, installed: Installation) -> None:
    """Move a CLAUDE.md that is still as we made it to the rules folder, if it hides anything."""
    is_trial = installed.answers.get("local")
    old, new = map(personal_name, FIRST_RULES) if is_trial else FIRST_RULES
    file = plan.root / old
    if file.is_symlink() or not file.is_file() or os.path.lexists(plan.root / new):
        return
    text = _text(file).replace(IMPORT, "", 1)
    if text != _as_made(catalog, installed) or _is_used_by_another_agent(plan.root, old):
        return
    folders = (at for at in (plan.root, *plan.root.parents) if at.is_relative_to(plan.place.top))
    others = (at / name for at in folders for name in (CLAUDE_MD, f".claude/{CLAUDE_MD}"))
    if IMPORT in _text(file) and any(other != file and other.is_file() for other in others):
        return  # That one hides AGENTS.md too, and so the import is its only way in.
    if hidden := hidden_by_claude_md(plan.root):
        plan.removed.append(old)
        plan.kept = [path for path in plan.kept if path != old]
        plan.write(new, text.encode())
        plan.reasons[new] = f"takes over the rules of {old}, which hid {hidden[0]}."


def _as_made(catalog: Catalog, installed: Installation) -> str | None:
    from jinja2 import TemplateError
    from jinja2.sandbox import SandboxedEnvironment

    source = _text(catalog.root / "template" / f"{CLAUDE_MD}.jinja")
    try:
        template = SandboxedEnvironment(keep_trailing_newline=True).from_string(source)
        return template.render(installed.answers)
    except (TemplateError, TypeError):
        return None  # A fork's or an older template needs more than the answers.


def _is_used_by_another_agent(root: Path, name: str) -> bool:
    """Whether another agent's instructions are a link to the file, or refer to it."""
    files = filter(Path.is_file, [root / AGENTS_MD, root / "GEMINI.md"])
    return any(file.samefile(root / name) or name in _text(file) for file in files)


def _text(file: Path) -> str:
    return read_text(str(file), errors="replace").replace("\r\n", "\n")
