"""Stamps: short strings that change when a file or folder does."""

from __future__ import annotations

import os
import time

MISSING = "missing"
# Equal to no stamp, so that whatever carries it is looked at again.
UNSETTLED = ""

_SECOND = 1_000_000_000


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"


def current_stamp(path: str, follow_symlinks: bool = True) -> str:
    try:
        return stamp_of(os.stat(path, follow_symlinks=follow_symlinks))
    except OSError:
        return MISSING


def stamp_to_keep(status: os.stat_result) -> str:
    """The stamp, unless it is so recent that another change could fall in the same clock tick."""
    counts_whole_seconds = status.st_mtime_ns % _SECOND == 0
    two_ticks = 4 * _SECOND if counts_whole_seconds else _SECOND // 30
    return UNSETTLED if abs(time.time_ns() - status.st_mtime_ns) < two_ticks else stamp_of(status)


def folder_stamp_to_keep(folder: str) -> str:
    try:
        return stamp_to_keep(os.stat(folder))
    except OSError:
        return MISSING


def joint_stamp(paths: list[str]) -> str:
    """One stamp to keep for many files: it changes when any of them does, or the list."""
    numbers = []
    now = time.time_ns()
    for path in paths:
        try:
            status = os.lstat(path)
        except OSError:
            continue
        numbers.append((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
        if abs(now - status.st_mtime_ns) < 4 * _SECOND and stamp_to_keep(status) == UNSETTLED:
            return UNSETTLED
    # Unlike that of a string, the hash of numbers is the same in every process.
    return "\n".join([str(hash(tuple(numbers))), *paths])


def settle(folder: str) -> str:
    """A stamp that can be kept at once, for a folder that we have just changed.

    Setting its time back by a microsecond makes any later change show, even within this tick.
    """
    try:
        before = os.stat(folder)
        os.utime(folder, ns=(before.st_atime_ns, before.st_mtime_ns - 1000))
        after = os.stat(folder)
    except OSError:
        return UNSETTLED
    return stamp_of(after) if after.st_mtime_ns < before.st_mtime_ns else UNSETTLED
