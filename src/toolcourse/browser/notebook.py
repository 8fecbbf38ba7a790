"""Run a lesson's cells as Jupyter does: in one namespace, inside an event loop, showing each one's value."""

import ast
import asyncio
import contextlib
import inspect
import json
import linecache
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import IPython  # the stand-in in browser/shims
from IPython.lib.pretty import pretty

from toolcourse.browser import loopback
from toolcourse.browser.fresh_start import fresh_start
from toolcourse.browser.shown import Outputs

CELL = "Cell "  # and its number, in place of a file's name


class Events:
    """IPython's register of what to call before each cell, which the kit uses."""

    def __init__(self) -> None:
        self.before_cell: set[Callable[[Any], None]] = set()

    def register(self, event: str, listener: Callable[[Any], None]) -> None:
        if event == "pre_run_cell":
            self.before_cell.add(listener)


class Notebook:
    def __init__(self) -> None:
        self.events = Events()
        self._ran: list[list[Any]] | None = []  # None once a cell has failed part way
        self._open = contextlib.ExitStack()
        self._open.enter_context(fresh_start())
        self._open.enter_context(loopback.in_memory())
        self._loop = self._open.enter_context(asyncio.Runner())
        self._module = sys.modules["__main__"] = ModuleType("__main__")

    def close(self) -> None:
        self._open.close()

    def leads_to(self, cells: str) -> bool:
        """Whether all that has run is the start of these cells, so that it need not run again."""
        above = json.loads(cells)[:-1]
        return self._ran is not None and above[: len(self._ran)] == self._ran

    def run(self, cells: str, show: Callable[[int, str], None]) -> str:
        """Run what is left of these cells, each a number and a source. `show` gets each one's HTML.

        Returns JSON with the number of the cell that `failed`, or 0, and the `line` there.
        """
        ran, self._ran = self._ran or [], None
        wanted = json.loads(cells)
        for number, source in wanted[len(ran) :]:
            self._outputs = Outputs(partial(show, number))
            self._loop.run(self._run_cell(f"{CELL}{number}", source))
            if self._outputs.failed:
                return json.dumps({"failed": number, "line": self._outputs.line})
        self._ran = wanted
        return json.dumps({"failed": 0, "line": 0})

    def display(self, value: Any, *, raw: bool = False) -> None:
        if raw:
            html, text = value.get("text/html"), value.get("text/plain", "")
        else:
            has_html = hasattr(type(value), "_repr_html_")
            html, text = value._repr_html_() if has_html else None, pretty(value)  # type: ignore[no-untyped-call]
        self._outputs.add("html" if html else "value", html or text)

    async def _run_cell(self, filename: str, source: str) -> None:
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        vars(IPython)["shell"] = self
        with self._outputs.gathering(filename, lambda name: name.startswith(CELL)):
            for listener in self.events.before_cell:
                listener(None)
            body = ast.parse(source, filename).body
            last = body[-1] if body and not source.rstrip().endswith(";") else None
            if isinstance(last, ast.Expr):
                await self._evaluate(ast.Module(body[:-1], []), filename, "exec")
                value = await self._evaluate(ast.Expression(last.value), filename, "eval")
                if value is not None:
                    self.display(value)
            else:
                await self._evaluate(ast.Module(body, []), filename, "exec")
        vars(IPython)["shell"] = None

    async def _evaluate(self, tree: ast.Module | ast.Expression, filename: str, mode: str) -> Any:
        code = compile(tree, filename, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        result = eval(code, vars(self._module))
        return await result if code.co_flags & inspect.CO_COROUTINE else result
