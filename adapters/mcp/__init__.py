"""The Model Context Protocol: search, ask and check, for other assistants."""
