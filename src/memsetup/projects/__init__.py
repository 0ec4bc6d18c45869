"""Opening a project's memory and settings, for the commands that work on them."""
