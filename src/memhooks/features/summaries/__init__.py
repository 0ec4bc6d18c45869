"""Session summaries, and their distillation into master.md."""
