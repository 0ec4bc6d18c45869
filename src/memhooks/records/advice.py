"""Advice that several prompts give. The templates include the same file."""

from memhooks.core.resources import read_text

REVERSAL = read_text("records/reversal.md").strip()
