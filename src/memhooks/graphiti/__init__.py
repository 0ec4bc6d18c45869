"""What waits to be sent to the team's Graphiti server. `memsetup sync` does the sending."""
