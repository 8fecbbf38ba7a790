"""Stand-ins for two compiled modules that LangGraph imports. They are installed beside the libraries."""
