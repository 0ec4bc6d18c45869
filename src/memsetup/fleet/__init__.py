"""Many projects at once: where each stands, and updating them all."""
