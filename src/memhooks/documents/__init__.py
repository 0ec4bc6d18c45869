"""Finding and reading the Markdown that a team already keeps: decision records and notes."""
