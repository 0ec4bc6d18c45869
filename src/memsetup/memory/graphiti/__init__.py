"""Delivering the outbox to Graphiti, for a user who has allowed it."""
