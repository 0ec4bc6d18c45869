"""Lets the model reach the memory: the `mem` command, and drafts that need no approval."""
