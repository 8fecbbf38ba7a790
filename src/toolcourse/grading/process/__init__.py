"""The processes that grade an answer: starting, limiting and confining them."""
