"""A small real model on the reader's own machine: getting it ready, and running it. Imports no LangChain."""
