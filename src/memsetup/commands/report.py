"""`memsetup report`: what the project remembers, as one HTML page."""

import gc
import webbrowser
from pathlib import Path

from memhooks.api import CONFIG_FILE, SETUP, files, git_root, wording
from memsetup import git
from memsetup.errors import SetupError
from memsetup.memory.opening import as_set_up, as_the_plugins
from memsetup.memory.report.contents import gather
from memsetup.memory.report.page import render


def run(root: Path, output: Path | None, show: bool, personal: bool) -> int:
    # A set-up or the plugin's settings file is enough: documents need no _memory/ folder.
    if not any((root / name).exists() for name in ("_memory", CONFIG_FILE, SETUP)):
        raise SetupError(
            f"{root} has no _memory/ folder to report on. Give the project's root, "
            "or set one up with `memsetup init --profile full`."
        )
    project = as_set_up(root) if (root / SETUP).exists() else as_the_plugins(root)
    path = output.resolve() if output else Path(project.local("report.html"))
    if path.exists() and not path.is_file():
        raise SetupError(f"{path} is not a file. Give -o a file's name, such as report.html.")
    gc.set_threshold(1_000_000)  # With many records, the usual pace would take much of the time.
    contents = gather(project, personal)
    files.write_text(str(path), render(contents), durable=False)
    documents = sum("is_document" in row for row in contents["records"])
    also = f" and {wording.counted(documents, 'document')}" if documents else ""
    print(f"Wrote {path}: {wording.counted(len(contents['records']) - documents, 'record')}{also}.")
    if problems := contents["problems"]:
        unread = wording.counted(len(problems), "file")
        print(f"Could not read {unread}; see Needs review on the page.")
    if not personal:
        print("--personal adds your own records, checkpoints, captures and recalls.")
    elif git_root(str(path.parent)) and not git.ignored(path.parent, [path.name]):
        print("It holds your personal data, and git does not ignore it. Do not commit it.")
    if show and not webbrowser.open(path.as_uri()):
        raise SetupError(f"no browser could be started. Open {path} yourself.")
    return 0
