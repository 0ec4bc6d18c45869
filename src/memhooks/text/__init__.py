"""Text as it is stored and shown: Markdown, masking and wording."""
