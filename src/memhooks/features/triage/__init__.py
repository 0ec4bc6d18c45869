"""Triage: notices what is worth keeping, and has the model draft it."""
