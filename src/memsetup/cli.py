"""The `memsetup` command line. Each command imports what it needs only when it runs."""

import atexit
import gc
import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from memhooks.api import MemError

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
    gitlab = "gitlab"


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
      memsetup mem review            go through what it has learned
      memsetup doctor --live         prove that it reaches the model
      memsetup update                upgrade, and keep your edits
    """


@app.command()
def init(
    folders: Folders = None,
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
    """Set up folders, or restore what a set-up is missing.

    Example: memsetup init ~/code/shop --profile checkpoint --yes
    """
    from memsetup.commands.init import run
    from memsetup.install.answers import given_answers

    given = given_answers(profile, data or [], data_file)
    raise typer.Exit(run(folders or [Path()], given, template, yes, local, dry_run))


@app.command()
def update(
    folders: Folders = None,
    profile: Profile = None,
    data: Data = None,
    data_file: DataFile = None,
    template: Template = None,
    ref: Annotated[
        str | None, typer.Option(help="The template's tag, branch or commit; default: newest.")
    ] = None,
    branch: Annotated[
        str | None, typer.Option(metavar="NAME", help="Commit each clean result on this branch.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Upgrade, or change answers, and keep your edits.

    Exits 1 on a conflict. Example: memsetup update --profile full
    """
    from memsetup.commands.update import run
    from memsetup.install.answers import given_answers

    given = given_answers(profile, data or [], data_file)
    raise typer.Exit(run(folders or [Path()], given, template, ref, branch, dry_run))


@app.command()
def remove(folder: Folder = Path(), dry_run: DryRun = False) -> None:
    """Take the set-up out. Your files and memories stay.

    Example: memsetup remove --dry-run
    """
    from memsetup.commands.remove import run

    raise typer.Exit(run(folder, dry_run))


@app.command(
    add_help_option=False,
    context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False},
)
def mem(arguments: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Learn, review and search: run this project's `mem`."""
    from memsetup.commands.mem import run

    raise typer.Exit(run(arguments or []))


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
    since: Annotated[
        str,
        typer.Option(metavar="REF", help="Also list the memories that commits since REF affect."),
    ] = "",
) -> None:
    """Find faults in any repo's Claude Code config.

    Static and offline. Exits 1 on errors. Example: memsetup check --strict
    """
    from memsetup.commands.check import run

    raise typer.Exit(run(folders or [Path()], output_format.value, strict, since))


@app.command()
def doctor(
    folder: Folder = Path(),
    live: Annotated[
        bool, typer.Option("--live", help="Prove each promise through Claude Code, with no tokens.")
    ] = False,
    client: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Claude Code; default: claude on PATH.")
    ] = None,
) -> None:
    """Find out whether the set-up works on this machine.

    Changes nothing. Exits 1 on a failure. Example: memsetup doctor --live
    """
    from memsetup.commands.doctor import run

    raise typer.Exit(run(folder, live, client))


@app.command()
def status(
    folders: Folders = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 1 if one is behind or incomplete.")
    ] = False,
    data_file: DataFile = None,
    template: Template = None,
) -> None:
    """Show each project's profile, version, edits and findings.

    Example: memsetup status ~/code/* --check
    """
    from memsetup.commands.status import run
    from memsetup.install.answers import given_answers

    given = given_answers(None, [], data_file)
    raise typer.Exit(run(folders or [Path()], as_json, check, given, template))


@app.command()
def report(
    folder: Folder = Path(),
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: _memory/local/report.html."),
    ] = None,
    show: Annotated[bool, typer.Option("--open", help="Open it in the browser.")] = False,
    personal: Annotated[
        bool, typer.Option("--personal", help="Add your own records, checkpoints and activity.")
    ] = False,
) -> None:
    """Write what the project remembers as one HTML page.

    Example: memsetup report --personal --open
    """
    from memsetup.commands.report import run

    raise typer.Exit(run(folder, output, show, personal))


@app.command()
def add_documents(
    places: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders or globs, from the root.")
    ],
) -> None:
    """Recall more of this project's documents.

    Example: memsetup add-documents docs CONTRIBUTING.md
    """
    from memsetup.commands.add_documents import run

    raise typer.Exit(run(Path.cwd(), places))


@app.command("import")
def import_store(folder: Folder = Path(), dry_run: DryRun = False) -> None:
    """Copy a claude-memory store, with its settings.

    Example: memsetup import --dry-run
    """
    from memsetup.commands.import_store import run

    raise typer.Exit(run(folder, dry_run))


@app.command()
def sync(
    folder: Folder = Path(),
    enable: Annotated[bool, typer.Option("--enable", help="Allow sending, to this URL.")] = False,
    disable: Annotated[bool, typer.Option("--disable", help="Take that back.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Send the failed items too.")] = False,
    full_batches: Annotated[
        bool, typer.Option("--full-batches", help="Leave a part of a batch waiting.")
    ] = False,
    resend: Annotated[
        bool, typer.Option("--resend", help="Send all the team's records, as for a new graph.")
    ] = False,
) -> None:
    """Send waiting memories to the team's Graphiti server.

    Example: memsetup sync --enable
    """
    from memsetup.commands.sync import run

    raise typer.Exit(run(folder, enable, disable, retry, full_batches, resend))


@app.command()
def plugin(
    out: Annotated[Path, typer.Argument(resolve_path=True, help="The folder to write.")],
    profile: Profile = None,
    data: Data = None,
    data_file: DataFile = None,
    template: Template = None,
) -> None:
    """Write a profile as a Claude Code plugin.

    Example: memsetup plugin plugins/memsetup --profile full
    """
    from memsetup.commands.plugin import run
    from memsetup.install.answers import given_answers

    raise typer.Exit(run(out, given_answers(profile, data or [], data_file), template))


def main() -> None:
    """The one error boundary."""
    # Most runs are short and mostly imports, where collecting garbage only costs time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="memsetup")
    except (MemError, OSError) as error:
        sys.exit(f"memsetup: {error}")
