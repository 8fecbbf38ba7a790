"""Run one exercise's checks against one answer. Importing this package loads no LangChain."""
