"""Keeps the log of sessions, and lets a person or a model look things up in it."""
