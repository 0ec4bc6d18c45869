"""Choosing the memories that the model gets, by prompt, file, command and failure."""
