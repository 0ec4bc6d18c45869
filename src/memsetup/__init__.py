"""Gives a repository a memory for Claude Code. The command line is the public surface."""
