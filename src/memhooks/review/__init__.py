"""What in the memory waits for a person, and what they can do about it."""
