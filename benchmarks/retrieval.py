"""Measure the retrievers of chapters 9 and 13 beside LangChain's default.

    python benchmarks/retrieval.py [DATA.json]

The course's own catalog is always measured. A data file adds a set of your own, in this form:

    {"tools": [{"name": ..., "description": ..., "parameters": {JSON Schema}}, ...],
     "queries": [{"query": ..., "gold": the name of the right tool}, ...]}

The course's texts have recorded vectors. For a data file's, run `course model --embeddings` first.
The retrievers and the measure are written in the lessons. This runs the cells tagged "benchmarked".
"""

import argparse
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from langchain.agents.middleware import BM25ToolRetriever, EmbeddingToolRetriever
from langchain_core._api import LangChainBetaWarning
from langchain_core.tools import BaseTool, StructuredTool
from pydantic import BaseModel, Field, ValidationError, model_validator

from toolcourse.authoring.cells import run_lesson
from toolcourse.errors import CourseError
from toolcourse.kit import tool_catalog
from toolcourse.kit.embeddings import RecordedEmbeddings
from toolcourse.kit.tool_catalog import Labelled

LESSON = "09_choosing_tools/03_hundreds_of_tools.ipynb"
HYBRID_LESSON = "13_knowledge_and_structure/02_finding_tools_by_meaning.ipynb"
TAG = "benchmarked"

Sets = dict[str, tuple[list[BaseTool], list[Labelled]]]


class Spec(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any]


class Query(BaseModel):
    query: str
    gold: str


class DataFile(BaseModel):
    tools: list[Spec]
    queries: list[Query] = Field(min_length=1)

    @model_validator(mode="after")
    def labels_name_tools(self) -> Self:
        """A label that names no tool would pass for a miss by the retriever."""
        if unknown := {each.gold for each in self.queries} - {each.name for each in self.tools}:
            raise ValueError(f"these labels name no tool: {', '.join(sorted(unknown))}")
        return self


def load_lesson() -> ModuleType:
    """What the lesson's tagged cells define."""
    return run_lesson(LESSON, tag=TAG)


def retrievers(lesson: ModuleType) -> dict[str, Callable[..., Any]]:
    """What makes each retriever, given `k`."""
    embeddings = RecordedEmbeddings()
    return {
        "default": BM25ToolRetriever,
        "lesson": lesson.BilingualRetriever,
        "meaning": partial(EmbeddingToolRetriever, embeddings),
        "hybrid": partial(run_lesson(HYBRID_LESSON, tag=TAG).HybridRetriever, embeddings),
    }


def course_sets() -> Sets:
    tools, chinese = tool_catalog.tools(), tool_catalog.questions("zh")
    return {
        "Course, English": (tools, tool_catalog.questions("en")),
        "Course, Chinese": (tools, chinese),
        "Course, Chinese, English specs": (tool_catalog.tools(["en"]), chinese),
    }


def file_set(path: Path) -> Sets:
    try:
        data = DataFile.model_validate_json(path.read_bytes())
    except OSError as error:
        raise CourseError(f"{path} could not be read: {error.strerror}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise CourseError(f"{path} is not a data file. In {place}: {first['msg']}") from None
    tools: list[BaseTool] = [
        StructuredTool(name=each.name, description=each.description, args_schema=each.parameters)
        for each in data.tools
    ]
    return {path.name: (tools, [Labelled(each.query, each.gold) for each in data.queries])}


def table(sets: Sets) -> Iterator[str]:
    """A Markdown table, with a row for each set and retriever."""
    lesson = load_lesson()
    kinds = retrievers(lesson)
    yield "| Set | Tools | Queries | Retriever | recall@1 | recall@5 | Size of top 5 | Size of all |"
    yield "|---|--:|--:|---|--:|--:|--:|--:|"
    for title, (tools, questions) in sets.items():
        for name, kind in kinds.items():
            try:
                with warnings.catch_warnings(action="ignore", category=LangChainBetaWarning):
                    at_one, _ = lesson.measure(kind(k=1), tools, questions)
                    at_five, size = lesson.measure(kind(k=5), tools, questions)
            except CourseError as error:  # without the embedding model, the keyword rows are still of use
                print(f"The {name} retriever was not measured on {title}. {error}", file=sys.stderr)
                continue
            yield (
                f"| {title} | {len(tools)} | {len(questions)} | {name} | {at_one:.1f}% | {at_five:.1f}% "
                f"| {size:,.0f} | {lesson.prompt_size(tools):,} |"
            )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, help="a JSON file of tools and labelled queries")
    path = parser.parse_args(arguments).data
    try:
        outside = file_set(path) if path else {}
    except CourseError as error:
        parser.error(str(error))
    print(*table(outside | course_sets()), sep="\n")


if __name__ == "__main__":
    main()
