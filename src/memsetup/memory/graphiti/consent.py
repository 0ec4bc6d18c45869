"""One user's permission to send to one URL. It is kept out of git."""

import subprocess
import sys
from pathlib import Path

from memhooks.api import CONFIG_FILE, PERSONAL_FILE, Project, git_root, secrets, server, wording
from memsetup import git
from memsetup.errors import SetupError
from memsetup.install import excludes
from memsetup.memory.settings_file import SettingsFile

URL_KEY = "graphiti.consented_url"
COMMAND_KEY = "graphiti.sync_command"
SWITCH_KEY = "automation.outbox.enabled"
# -I: a hook starts this inside the repo, whose own modules must not be imported.
PYTHON = [sys.executable, "-I"]


def server_url(project: Project) -> str:
    url = server.url_of(project)
    if not url:
        raise SetupError(
            "this project names no Graphiti server. Run `memsetup update -d graphiti_url=URL`, or, "
            f"with the plugin, set graphiti.url in {CONFIG_FILE}."
        )
    return url


def shown(url: str) -> str:
    return wording.one_line(secrets.mask(url))


def give(project: Project) -> None:
    url, file = server_url(project), _personal_file(project)
    _require_switch(project)
    if subprocess.run([*PYTHON, "-c", "import memsetup"], capture_output=True).returncode:
        raise SetupError(
            f"the hooks could not start this memsetup, as `{' '.join(PYTHON)}` does not find it. "
            "Install it with pipx, with uv or in a virtual environment."
        )
    main = Path(project.main_root)
    if not git.ignored(main, [PERSONAL_FILE]):
        excludes.hide(main, [PERSONAL_FILE])
        if git_root(str(main)) and not git.ignored(main, [PERSONAL_FILE]):
            raise SetupError(f"a `!` line in a .gitignore exposes {PERSONAL_FILE}. Delete it.")
    file.change({URL_KEY: url, COMMAND_KEY: [*PYTHON, "-m", "memsetup", "sync"]})


def withdraw(project: Project) -> None:
    SettingsFile(project.main_root, PERSONAL_FILE).change({}, remove=(URL_KEY, COMMAND_KEY))


def require(project: Project) -> str:
    """The URL that may be sent to. Otherwise, says why there is none."""
    url, allowed = server_url(project), _personal_file(project).values.get(URL_KEY)
    if not allowed:
        raise SetupError("nothing is sent until you allow it with `memsetup sync --enable`.")
    if allowed != url:
        raise SetupError(
            f"the URL has changed from {shown(str(allowed))} to {shown(url)}, so nothing is sent. "
            "If you trust the new one, run `memsetup sync --enable`."
        )
    _require_switch(project)
    return url


def _personal_file(project: Project) -> SettingsFile:
    if git.tracked(Path(project.main_root), [PERSONAL_FILE]):
        raise SetupError(
            f"{PERSONAL_FILE} is in git, so it would speak for the whole team. "
            f"Run `git rm --cached {PERSONAL_FILE}`."
        )
    return SettingsFile(project.main_root, PERSONAL_FILE)


def _require_switch(project: Project) -> None:
    if not project.settings[SWITCH_KEY]:
        origin = project.settings.origins[SWITCH_KEY]
        raise SetupError(f"{SWITCH_KEY} is off ({origin}), so nothing is queued or sent.")
