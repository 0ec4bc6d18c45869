"""Moved to records/stale_marks.py."""

from memhooks.records.stale_marks import Marks as Marks
