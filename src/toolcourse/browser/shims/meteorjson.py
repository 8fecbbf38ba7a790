"""LangGraph's client for remote servers imports this as it loads. No check calls such a server."""
