"""The hooks, commands and tools of checkpoints."""
