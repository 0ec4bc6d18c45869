"""Learning: `mem learn`, and the job that does the same after a session."""
