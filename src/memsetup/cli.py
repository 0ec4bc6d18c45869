"""The `memsetup` command line. Each command imports what it needs only when it runs."""

import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from memhooks.errors import MemError
from memsetup.errors import SetupError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

Folder = Annotated[
    Path, typer.Argument(metavar="[DIR]", resolve_path=True, help="The project's folder.")
]
Folders = Annotated[
    list[Path] | None, typer.Argument(metavar="[DIR...]", help="Projects' folders; default: here.")
]
Profile = Annotated[
    str | None, typer.Option("--profile", "-p", help="minimal, checkpoint, full or custom.")
]
Data = Annotated[
    list[str] | None, typer.Option("--data", "-d", metavar="KEY=VALUE", help="Give one answer.")
]
DataFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A YAML file of answers.")]
Template = Annotated[
    str | None, typer.Option(metavar="URL", help="The template's git repository, such as a fork.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change; write nothing.")]


class Format(str, Enum):
    text = "text"
    json = "json"
    github = "github"


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"memsetup {version('memsetup')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Give a repository a memory for Claude Code.

    \b
    Examples:
      memsetup init --profile full   set up this folder
      memsetup doctor --live         prove that it reaches the model
      memsetup update                upgrade, and keep your edits
    """


@app.command()
def init(
    folder: Folder = Path(),
    profile: Profile = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Take the defaults; never ask.")] = False,
    data: Data = None,
    data_file: DataFile = None,
    template: Template = None,
    local: Annotated[
        bool, typer.Option("--local", help="A trial for you alone: `git status` stays clean.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Set up a folder, or restore what a set-up is missing.

    Example: memsetup init ~/code/shop --profile checkpoint --yes
    """
    from memsetup.answers import given_answers
    from memsetup.commands.init import run

    given = given_answers(profile, data or [], data_file)
    raise typer.Exit(run(folder, given, template, yes, local, dry_run))


@app.command()
def update(
    folder: Folder = Path(),
    profile: Profile = None,
    data: Data = None,
    data_file: DataFile = None,
    template: Template = None,
    ref: Annotated[
        str | None, typer.Option(help="The template's tag, branch or commit; default: newest.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Upgrade, or change answers, and keep your edits.

    Exits 1 on a conflict. Example: memsetup update --profile full
    """
    from memsetup.answers import given_answers
    from memsetup.commands.update import run

    raise typer.Exit(
        run(folder, given_answers(profile, data or [], data_file), template, ref, dry_run)
    )


@app.command()
def remove(folder: Folder = Path(), dry_run: DryRun = False) -> None:
    """Take the set-up out. Your files and memories stay.

    Example: memsetup remove --dry-run
    """
    from memsetup.commands.remove import run

    raise typer.Exit(run(folder, dry_run))


@app.command()
def profiles(template: Template = None) -> None:
    """Show which profile has which feature.

    Example: memsetup profiles
    """
    from memsetup.commands.profiles import run

    raise typer.Exit(run(template))


@app.command()
def check(
    folders: Folders = None,
    output_format: Annotated[Format, typer.Option("--format", help="How to print.")] = Format.text,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
) -> None:
    """Find faults in any repo's Claude Code config.

    Static and offline. Exits 1 on errors. Example: memsetup check --strict
    """
    from memsetup.commands.check import run

    raise typer.Exit(run(folders or [Path()], output_format.value, strict))


def main() -> None:
    """The one error boundary."""
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="memsetup")
    except (SetupError, MemError, OSError) as error:
        sys.exit(f"memsetup: {error}")
