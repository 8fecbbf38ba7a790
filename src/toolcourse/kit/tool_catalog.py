"""A large catalog of stand-in tools, and labelled questions with which to measure a choice among tools.

A language model wrote all of it for this course, so the questions are model-labelled.
"""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from langchain_core.tools import BaseTool, StructuredTool

from toolcourse.kit.display import format_call

Language = Literal["en", "zh"]


class Labelled(NamedTuple):
    question: str
    tool: str  # the name of the tool that should be chosen


def tools(languages: Sequence[Language] = ("en", "zh")) -> list[BaseTool]:
    """Every tool of the catalog, described in these languages. A call only reports its own arguments."""
    catalog = _read("tool_catalog.toml")
    return [
        _stand_in(
            name,
            " ".join(entry["description"][language] for language in languages),
            {argument: catalog["arguments"][argument] for argument in entry["arguments"]},
        )
        for name, entry in catalog["tools"].items()
    ]


def questions(language: Language) -> list[Labelled]:
    """One question for each tool of the catalog."""
    entries = _read("tool_catalog.toml")["tools"]
    return [Labelled(entry["question"][language], name) for name, entry in entries.items()]


def desk_questions() -> list[Labelled]:
    """Twelve questions, two of them Chinese, for each of five tools and for the label "none"."""
    return [
        Labelled(question, label)
        for by_label in _read("desk_questions.toml").values()
        for label, asked in by_label.items()
        for question in asked
    ]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("toolcourse.kit").joinpath("data", name).read_text(encoding="utf-8"))


def _stand_in(name: str, description: str, arguments: dict[str, str]) -> BaseTool:
    properties = {key: {"type": "string", "description": text} for key, text in arguments.items()}
    return StructuredTool(
        name=name,
        description=description,
        args_schema={"type": "object", "properties": properties, "required": list(arguments)},
        func=lambda **given: f"(stand-in result of {format_call(name, given)})",
    )
