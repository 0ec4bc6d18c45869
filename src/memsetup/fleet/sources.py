"""The source that `update` would use for each project, cloned once for all that share it."""

from contextlib import ExitStack

from memsetup.errors import SetupError
from memsetup.install.bundling import portable_url
from memsetup.install.installation import Installation
from memsetup.install.source import Source, open_source


class Sources:
    def __init__(self, template: str | None, clones: ExitStack) -> None:
        self._is_given = bool(template)
        self._clones = clones
        self._default = clones.enter_context(open_source(template))
        self._opened: dict[tuple[str, bool], Source | SetupError] = {}

    def of(self, installed: Installation) -> Source:
        if self._is_given:
            return self._default
        # All that the choice between the package and the recorded source depends on.
        key = (portable_url(installed.source), self._default.includes(installed.commit))
        if key not in self._opened:
            try:
                self._opened[key] = self._clones.enter_context(open_source(None, installed))
            except SetupError as error:
                self._opened[key] = SetupError(f"{key[0]} is out of reach. {_cause(error)}")
        source = self._opened[key]
        if isinstance(source, SetupError):
            raise source
        return source


def _cause(error: SetupError) -> str:
    """Without the line that is about one project's version: others share this answer."""
    lines = str(error).splitlines()
    return " ".join(lines[1:] or lines)
