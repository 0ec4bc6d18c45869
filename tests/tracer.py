"""Notes which branches a rendered runtime takes, for the coverage report.

A hook runs isolated, from one text file, and ends with os._exit, so coverage.py cannot follow it.
Importing coverage.py would also take five times as long as the hook itself.
"""

import marshal
import os
import sys

RETURNS = {"RETURN_VALUE", "RETURN_CONST"}
IS_GENERATOR = 0x20


def start(folder, opcodes_of_return):
    arcs = set()

    def on_call(frame, event, _):
        code = frame.f_code
        if not code.co_filename.startswith("memhooks/"):
            return None
        name, outside = code.co_filename, -code.co_firstlineno
        is_resumed = code.co_flags & IS_GENERATOR and frame.f_lineno != code.co_firstlineno
        last = frame.f_lineno if is_resumed else outside

        def on_step(frame, event, _):
            nonlocal last
            if event == "line":
                arcs.add((name, last, last := frame.f_lineno))
            elif event == "return" and code.co_code[frame.f_lasti] in opcodes_of_return:
                arcs.add((name, last, outside))
            return on_step

        return on_step

    def save():
        sys.settrace(None)
        try:
            with open(f"{folder}/{os.urandom(8).hex()}.arcs", "wb") as file:
                marshal.dump(arcs, file)
        except OSError:
            return  # Some tests fill the disk.

    import atexit

    leave = os._exit
    os._exit = lambda status: (save(), leave(status))
    atexit.register(save)
    sys.settrace(on_call)


def write_starter(folder):
    """A script to stand in for the launcher's Python."""
    import opcode
    import shlex

    returns = {number for name, number in opcode.opmap.items() if name in RETURNS}
    prelude = (
        f"import sys; sys.path.append({os.path.dirname(__file__)!r}); import tracer; "
        f"sys.path.pop(); tracer.start({str(folder)!r}, {returns})\n"
    )
    python, starter = shlex.quote(sys.executable), folder / "python"
    starter.write_text(
        f'#!/bin/sh\n[ "$2" = -X ] || exec {python} "$@"\ncode=$5\nshift 5\n'
        f'exec {python} -IS -X utf8 -c {shlex.quote(prelude)}"$code" "$@"\n'
    )
    starter.chmod(0o755)
    return starter


def add_to_coverage(folder, source):
    """Write the noted branches as one more data file for `coverage combine`."""
    from contextlib import suppress

    import coverage

    arcs, by_file = set(), {}
    for path in folder.glob("*.arcs"):
        with suppress(EOFError):
            arcs |= marshal.loads(path.read_bytes())
    for name, *arc in arcs:
        by_file.setdefault(str(source / name), []).append(tuple(arc))
    data = coverage.CoverageData(os.environ["COVERAGE_FILE"], suffix=True)
    data.add_arcs({path: found for path, found in by_file.items() if os.path.exists(path)})
