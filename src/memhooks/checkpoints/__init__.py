"""Checkpoints in three tiers: Working State, checkpoint files, and the graph."""
