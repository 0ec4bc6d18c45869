"""Automation: capture with no model, task hooks, the outbox, and statistics."""
