"""Typed records that the team shares in git, and their recall."""
