"""Serve a lesson's stand-ins with no socket: HTTP clients hand them what they would have sent."""

import contextlib
import io
import itertools
import sys
from collections.abc import Iterator
from typing import Any
from unittest import mock

import httpx
import requests
from requests.adapters import HTTPAdapter
from requests.utils import get_encoding_from_headers, select_proxy

from toolcourse.kit import standins
from toolcourse.kit.standins import StandIn, transport

FIRST_PORT = 40_000


@contextlib.contextmanager
def in_memory() -> Iterator[None]:
    services: dict[str, StandIn] = {}
    ports = itertools.count(FIRST_PORT)

    @contextlib.contextmanager
    def serve(service: StandIn) -> Iterator[str]:
        address = f"http://127.0.0.1:{next(ports)}"
        services[address] = service
        if aiohttp := sys.modules.get("aiohttp"):  # it is in a pack that few lessons load
            patches.enter_context(mock.patch.object(aiohttp.ClientSession, "_request", send_async))
        try:
            yield address
        finally:
            del services[address]

    def send(_: HTTPAdapter, request: Any, proxies: Any = None, **__: Any) -> requests.Response:
        target = httpx.URL(select_proxy(request.url, proxies) or request.url)
        service = services.get(f"{target.scheme}://{target.netloc.decode()}")
        if not service:
            raise requests.ConnectionError("Code in the page can reach only the course's stand-ins.")
        sent = httpx.Request(request.method, request.url, headers=dict(request.headers), content=request.body)
        return _as_response(service(sent), request)

    async def send_async(_: Any, method: str, url: Any, **options: Any) -> "_AsyncResponse":
        parts: dict[str, Any] = {name: options.get(name) for name in ("params", "json", "data", "headers")}
        return _AsyncResponse(requests.request(method, str(url), **parts))

    with contextlib.ExitStack() as patches:
        patches.enter_context(mock.patch.object(transport, "serve", serve))
        patches.enter_context(mock.patch.object(standins, "serve", serve))
        patches.enter_context(mock.patch.object(HTTPAdapter, "send", send))
        yield


class _AsyncResponse(contextlib.AbstractAsyncContextManager["_AsyncResponse"]):
    """The part of aiohttp's response that LangChain's tools read."""

    def __init__(self, response: requests.Response) -> None:
        self._response, self.status, self.reason = response, response.status_code, response.reason

    async def __aexit__(self, *_: object) -> None:
        """There is no connection to release."""

    async def text(self) -> str:
        return self._response.text

    async def json(self) -> Any:
        return self._response.json()


def _as_response(reply: httpx.Response, request: Any) -> requests.Response:
    response = requests.Response()
    response.status_code, response.reason = reply.status_code, reply.reason_phrase
    response.headers.update(reply.headers)
    response.encoding = get_encoding_from_headers(response.headers)
    response.raw, response.url, response.request = io.BytesIO(reply.content), request.url, request
    return response
