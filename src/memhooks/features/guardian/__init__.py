"""The guardian: CORE rules on each prompt, the signal, and recovery."""
