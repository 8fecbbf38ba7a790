"""A real `ChatOpenAI` whose requests never leave this machine. Slow to import, and checks do not need it."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from langchain_openai import ChatOpenAI
from openai import OpenAIError
from pydantic import SecretStr

from toolcourse.errors import CourseError
from toolcourse.kit.standins import StandIn

AsyncStandIn = Callable[[httpx.Request], Coroutine[None, None, httpx.Response]]


class NoReply(CourseError, OpenAIError):
    """A `CourseError` that OpenAI's client lets through, and does not take for a broken connection."""


def chat_openai(
    name: str, service: StandIn, async_service: AsyncStandIn | None = None, **options: Any
) -> ChatOpenAI:
    """A model whose requests go to `service`. One that waits for its reply needs `async_service` too."""

    def answer(request: httpx.Request) -> httpx.Response:
        with _errors_let_through():
            return service(request)

    async def answer_async(request: httpx.Request) -> httpx.Response:
        with _errors_let_through():
            return await async_service(request) if async_service else service(request)

    return ChatOpenAI(
        model=name,
        base_url="http://scripted.invalid/v1",
        api_key=SecretStr("none"),
        http_client=httpx.Client(transport=httpx.MockTransport(answer)),
        http_async_client=httpx.AsyncClient(transport=httpx.MockTransport(answer_async)),
        openai_proxy=None,
        http_socket_options=(),  # or it warns about sockets on any machine with a proxy
        **{**options, "max_retries": 0},
    )


@contextmanager
def _errors_let_through() -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        raise NoReply(str(error)) from None
