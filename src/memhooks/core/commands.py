"""What a feature needs to add a `mem` command."""

from __future__ import annotations

import argparse
import sys

from memhooks.core import files
from memhooks.core.budget import fenced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memhooks.core.drafts import Draft
    from memhooks.core.project import Project


class Call(argparse.Namespace):
    """One run of a command: its arguments as attributes, and its project."""

    project: Project
    # The session whose model runs the command, if its client says so.
    session_id: str
    by_agent: bool
    json: bool

    def show(self, value: object, text: str) -> None:
        print(files.pretty(value).rstrip() if self.json else text)

    def show_stored(self, value: object, text: str, when_empty: str = "") -> None:
        """The model gets stored text fenced as data."""
        self.show(value, fenced(text) if text and self.by_agent else text or when_empty)

    def read_draft(self) -> Draft:
        """The draft that this command was given."""
        from memhooks.core.drafts import Draft

        return Draft(self.project, self.draft, self.by_agent)

    def warn(self, problems: list[str]) -> None:
        for problem in problems:
            print(f"mem: warning: {problem}", file=sys.stderr)


class Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self._choices = parser.add_subparsers(
            required=True, metavar="COMMAND", parser_class=argparse.ArgumentParser
        )
        self.summaries: dict[str, str] = {}

    def add(
        self,
        name: str,
        action: Callable[[Call], None],
        summary: str,
        *positionals: str,
        aliases: tuple[str, ...] = (),
    ) -> argparse.ArgumentParser:
        """A positional's name may end in ? (optional) or + (one or more)."""
        parser = self._parser(name, summary, aliases)
        parser.set_defaults(action=action)
        parser.add_argument("--json", action="store_true", help="print JSON")
        for positional in positionals:
            bare = positional.rstrip("?+")
            parser.add_argument(bare, metavar=bare.upper(), nargs=positional[len(bare) :] or None)
        return parser

    def group(self, name: str, summary: str) -> Commands:
        return Commands(self._parser(name, summary))

    def _parser(
        self, name: str, summary: str, aliases: tuple[str, ...] = ()
    ) -> argparse.ArgumentParser:
        self.summaries[name] = summary
        return self._choices.add_parser(
            name, aliases=aliases, help=summary, description=summary, allow_abbrev=False
        )
