"""The model of an application's LLM tools, assistants and MCP servers."""
