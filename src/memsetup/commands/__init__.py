"""A module a command. Each is imported only when it runs, so `--help` stays quick."""
