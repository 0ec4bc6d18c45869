"""What a project remembers, as one HTML page."""
