"""The hook runtime that memsetup renders into a repo: Python 3.9+, standard library only."""
