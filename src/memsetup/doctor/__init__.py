"""Does the set-up work on this machine? The repository is only read; all runs in a scratch copy."""
