"""How the checks read a repository: as the client does, and without running any of it."""
