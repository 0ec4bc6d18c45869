"""Learning from sessions: a digest, one request to a model, and verifying what it answers."""
