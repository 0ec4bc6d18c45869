"""What the memory features share: the `mem` function, drafts, git, and transcripts."""
