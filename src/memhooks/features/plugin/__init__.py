"""The runtime as a Claude Code plugin: outside the repo, with no rules file and no allow rules."""

NAME = "memsetup"
# Beside the plugin's hooks folder: the rules file's CORE blocks, and the rest of it.
CORE_RULES = "rules/memsetup-core.md"
OTHER_RULES = "rules/memsetup-other.md"
