"""Records and documents as the store holds them: reading, saving, merging and comparing."""
