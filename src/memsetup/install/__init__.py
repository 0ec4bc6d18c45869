"""Setting up, updating and removing: real Copier on a scratch copy, then one checked plan."""
