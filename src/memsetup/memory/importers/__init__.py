"""Reading a store of the claude-memory plugin, and deciding what to copy from it."""
