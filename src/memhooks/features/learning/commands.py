"""`mem learn`."""

from __future__ import annotations

import argparse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.commands import Call, Commands


def register(commands: Commands) -> None:
    parser = commands.add("learn", learn, "Learn lessons from the sessions that are not read yet.")
    parser.add_argument(
        "--from",
        dest="places",
        action="extend",
        nargs="+",
        metavar="PATH",
        help="read these transcripts, or folders of them, instead",
    )
    parser.add_argument("--dry-run", action="store_true", help="print all that would be sent")
    parser.add_argument("-y", "--yes", action="store_true", help="send it without asking")
    parser.add_argument("--job", help=argparse.SUPPRESS)


def learn(call: Call) -> None:
    import json
    import signal
    import sys

    from memhooks.features.learning import by_hand
    from memhooks.learning import job

    # An exit, unlike a signal's own end, takes the model's process with it.
    for name in {"SIGTERM", "SIGHUP", "SIGINT"}.intersection(dir(signal)):
        signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    if call.job:
        job.run(call.project, **json.loads(call.job))
    else:
        by_hand.learn(call)
