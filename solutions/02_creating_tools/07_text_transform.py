"""Repair a tool that works on text.

A model reads tokens and not letters, so it miscounts and misspells. This tool does such jobs for it, such as
checking that a name fits on a ticket. Every mistake in it is a silent one.

1. The schema promises four operations and text that is not empty, but enforces nothing. Show the model the
   same rules, `enum` included, and refuse any call that breaks them with a `ValidationError`.
2. For "count", the model must receive JSON, as in the example.
3. For the other three, it must receive JSON such as {"text": "芳王"}, with Chinese left readable.

    transform(text="Li Wei", operation="count")  ->  the model reads {"characters": 6, "words": 2}
"""

# --- answer
# --- stub
# import json
# --- end
from typing import Any, Literal

from langchain.tools import tool
from pydantic import BaseModel, Field

CHANGES = {"upper": str.upper, "lower": str.lower, "reverse": lambda text: text[::-1]}


class Counts(BaseModel):
    characters: int
    words: int


def count(text: str) -> Counts:
    return Counts(characters=len(text), words=len(text.split()))


# --- answer
class TransformInput(BaseModel):
    text: str = Field(min_length=1)
    operation: Literal["upper", "lower", "reverse", "count"]


@tool(args_schema=TransformInput)
def transform(text: str, operation: str) -> Any:
    """Change the case of some text, reverse it, or count its characters and words."""
    if operation == "count":
        return count(text).model_dump()
    return {"text": CHANGES[operation](text)}


# --- stub
# SCHEMA = {
#     "type": "object",
#     "properties": {
#         "text": {"type": "string", "minLength": 1},
#         "operation": {"type": "string", "enum": ["upper", "lower", "reverse", "count"]},
#     },
#     "required": ["text", "operation"],
# }
#
#
# @tool(args_schema=SCHEMA)
# def transform(text: str, operation: str) -> Any:
#     """Change the case of some text, reverse it, or count its characters and words."""
#     if operation == "count":
#         return count(text)
#     if operation in CHANGES:
#         return json.dumps({"text": CHANGES[operation](text)})
#     return None
# --- end
