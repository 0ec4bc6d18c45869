"""`mem serve`: the memory as an MCP server. A feature offers tools in its `tools` module."""
