"""The runtime as a Claude Code plugin: outside the repo, with no rules file and no allow rules."""
