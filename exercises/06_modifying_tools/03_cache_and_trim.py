"""Repair a cache that gives wrong answers.

`economical` wraps a tool that returns text and raises when it fails. It has cut our bill, and it also serves
last week's news, one tool's answers to another's questions, and an outage that ended hours ago.

1. Reuse a result only for the same wrapped tool and the same arguments, and only until `seconds` have passed
   on `clock` since it was fetched. Count from that fetch, and not in fixed periods as the lesson did.
2. When the inner tool raises `ToolException`, give an error result with its message and store nothing, even
   if the inner tool has `handle_tool_error` on. Leave the inner tool as it was.
3. Of a result longer than `max_chars`, keep that many characters and add a note with the full length, in the
   form below. Leave any other result as it is.

    with max_chars=5, the result "abcdefgh"  ->  "abcde [cut from 8 characters]"
"""

from collections.abc import Callable

from langchain.tools import BaseTool
from langchain_core.tools import StructuredTool

CACHE = {}


def economical(inner: BaseTool, max_chars: int, seconds: float, clock: Callable[[], float]) -> BaseTool:
    def run(**arguments: object) -> str:
        key = next(iter(arguments.values()))
        if key not in CACHE:
            CACHE[key] = inner.invoke(arguments)
        return CACHE[key][:max_chars]

    return StructuredTool.from_function(
        run,
        name=inner.name,
        description=inner.description,
        args_schema=inner.args_schema,
        return_direct=inner.return_direct,
        handle_tool_error=True,
    )
