"""Let code written for threads and `asyncio.run` work in a Python that has neither threads nor sockets."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any


class Loop(asyncio.BaseEventLoop):
    """An event loop that waits by blocking. Pyodide's own can do that only in some browsers."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = self

    def select(self, timeout: float | None) -> list[Any]:
        """With no sockets, only a timer can wake the loop. With no timer either, the page will stop us."""
        time.sleep(1 if timeout is None else min(timeout, 1))
        return []

    def _process_events(self, events: list[Any]) -> None:
        """`select` never finds any."""

    def _write_to_self(self) -> None:
        """There is no other thread to wake the loop from."""

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        """The inherited method starts a thread."""


def submit_at_once(
    _: ThreadPoolExecutor, work: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> Future[Any]:
    """Do a pool's work now. As in a real thread, it sees no running event loop."""
    future: Future[Any] = Future()
    running = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        future.set_result(work(*args, **kwargs))
    except BaseException as error:
        future.set_exception(error)
    finally:
        asyncio._set_running_loop(running)
    return future


async def run_at_once(work: Callable[..., Any], args: tuple[Any, ...], *_: Any, **__: Any) -> Any:
    """What anyio, and so an MCP server, would do in a worker thread."""
    return await asyncio.to_thread(work, *args)


def install() -> None:
    from anyio._backends._asyncio import AsyncIOBackend

    class Policy(asyncio.DefaultEventLoopPolicy):
        def new_event_loop(self) -> Loop:
            return Loop()

    asyncio.set_event_loop_policy(Policy())
    asyncio._set_running_loop(None)  # Pyodide counts its own loop as always running
    # Pyodide's `sleep` would hand control to that loop.
    time.sleep = time.sleep.__wrapped__  # type: ignore[attr-defined]
    ThreadPoolExecutor.submit = submit_at_once  # type: ignore[method-assign, assignment]
    AsyncIOBackend.run_sync_in_worker_thread = run_at_once  # type: ignore[method-assign, assignment]
