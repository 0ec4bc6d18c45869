"""The rules files that a client loads, and the CORE blocks in them."""
