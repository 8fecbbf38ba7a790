"""Run a file, and gather the tools that it defines or that its exercise says how to build."""

import asyncio
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from types import ModuleType
from typing import Any

from langchain_core.tools import BaseTool, BaseToolkit

from toolcourse.course.keys import without_secrets
from toolcourse.errors import CourseError

MODULE = "tried_file"  # not `__main__`, and not the file's own name, which may be a library's


@dataclass(frozen=True)
class Equipment:
    """What the agent is made with. An exercise's `try_with` may set a variable of each name."""

    tools: list[BaseTool]
    context: Any = None
    state_schema: Any = None
    state: dict[str, Any] | None = None


def load(file: Path, try_with: str | None, scratch: Path) -> Equipment:
    """`try_with` runs among the file's names, with `folder` as an empty folder for it to use."""
    try:
        defined = vars(_run(file))
        unset = dict.fromkeys(field.name for field in fields(Equipment))
        names: dict[str, Any] = {**defined, **unset, "folder": scratch}
        exec(try_with or "", names)
        tools = _distinct(_tools_in(defined.values() if names["tools"] is None else names["tools"]))
    except CourseError:
        raise
    except (Exception, SystemExit) as error:
        problem = described(error, file)
        raise CourseError(f"The tools of {file.name} could not be made.\n{problem}") from None
    return Equipment(tools, names["context"], names["state_schema"], names["state"])


def described(error: BaseException, file: Path) -> str:
    """An error with the last line of the reader's file that led to it, and without the libraries' lines."""
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    lines = [*traceback.format_list(own[-1:]), *traceback.format_exception_only(error)]
    return without_secrets("".join(lines).rstrip())


def _run(file: Path) -> ModuleType:
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = str(file)
    sys.path.append(str(file.parent))  # for its own imports. Last, so that a neighbour hides no library
    exec(compile(file.read_bytes(), str(file), "exec", dont_inherit=True), vars(module))
    return module


def _tools_in(values: Iterable[object]) -> Iterator[BaseTool]:
    """Tools, and the tools in lists, toolkits and MCP servers."""
    fastmcp = sys.modules.get("fastmcp")  # slow to import, and a file with a server has done so
    for value in list(values):
        if isinstance(value, BaseTool):
            yield value
        elif isinstance(value, list | tuple):
            yield from (each for each in value if isinstance(each, BaseTool))
        elif isinstance(value, BaseToolkit):
            yield from value.get_tools()
        elif fastmcp and isinstance(value, fastmcp.FastMCP):
            yield from asyncio.run(_served_by(value))


async def _served_by(server: Any) -> list[BaseTool]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="`langchain.mcp` is in beta")
        from langchain.mcp import MCPAdapter

    return list(await MCPAdapter(server).list_tools())


def _distinct(tools: Iterable[BaseTool]) -> list[BaseTool]:
    by_name: dict[str, BaseTool] = {}
    for tool in tools:
        if by_name.setdefault(tool.name, tool) is not tool:
            raise CourseError(
                f"Two different tools are named '{tool.name}'. A model needs one name for each."
            )
    return list(by_name.values())
