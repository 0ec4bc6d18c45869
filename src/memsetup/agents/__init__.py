"""The other agents' config files: what they must hold, and changing the one that is TOML."""
