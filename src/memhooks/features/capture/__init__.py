"""The scored stream of a session's turns, which triage and automation both read."""
