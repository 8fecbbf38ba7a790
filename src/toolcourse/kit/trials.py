"""Try a piece of advice on a model: labelled cases, and the first call in the reply to each.

A language model wrote the cases for this course, so they are model-labelled.
"""

import tomllib
from importlib.resources import files

from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, ToolCall
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool

from toolcourse.kit import tool_catalog

REPLY_TOKENS = 64  # room for one call; an answer in words is cut short, since only the call is scored


def cases(name: str) -> list[dict[str, str]]:
    """The cases in one file of `data/trials`."""
    file = files("toolcourse.kit").joinpath("data", "trials", f"{name}.toml")
    found: list[dict[str, str]] = tomllib.loads(file.read_text(encoding="utf-8"))["cases"]
    return found


def five_tools() -> list[BaseTool]:
    """The tools of the catalog that the cases in "requests" need, described in English."""
    needed = {case["tool"] for case in cases("requests")}
    return [each for each in tool_catalog.tools(["en"]) if each.name in needed]


def first_call(model: Runnable[LanguageModelInput, AIMessage], asked: LanguageModelInput) -> ToolCall:
    """Ask once, and run no tool. A reply with no usable call gives a call named "none"."""
    calls = model.invoke(asked, max_tokens=REPLY_TOKENS).tool_calls
    return calls[0] if calls else ToolCall(name="none", args={}, id=None)
