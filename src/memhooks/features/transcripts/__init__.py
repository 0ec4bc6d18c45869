"""Prints what was said in a session."""
