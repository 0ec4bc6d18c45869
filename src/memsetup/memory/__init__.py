"""Opening a project's memory: its report, importing into it, and sending it to Graphiti."""
