"""Checkpoints, each kept in three places: Working State, a file, and the graph."""
