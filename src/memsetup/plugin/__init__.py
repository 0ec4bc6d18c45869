"""A profile as a Claude Code plugin: one ordinary render, rearranged."""
