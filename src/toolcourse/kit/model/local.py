"""OpenAI's chat endpoint, answered by the local model."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Any

import httpx

from toolcourse.kit.model.call_ids import with_numbered_calls
from toolcourse.kit.standins import chat
from toolcourse.kit.standins.service import json_object
from toolcourse.local_model.engine import Engine, Refused

Json = dict[str, Any]


@dataclass
class LocalService:
    engine: Engine

    def __call__(self, request: httpx.Request) -> httpx.Response:
        body = json_object(request)
        if refusal := chat.refusal_of(body):
            return refusal
        exchange = _Exchange(self.engine, body)
        try:
            return exchange.response(exchange.next_part())
        except Refused as error:
            return chat.error_response(400, str(error))

    async def later(self, request: httpx.Request) -> httpx.Response:
        body = json_object(request)
        if refusal := chat.refusal_of(body):
            return refusal
        exchange = _Exchange(self.engine, body)
        try:
            return exchange.response(await exchange.next_part_async())
        except Refused as error:
            return chat.error_response(400, str(error))


class _Exchange(httpx.SyncByteStream, httpx.AsyncByteStream):
    """One request and its reply. As a stream of bytes, it is the events of a streamed reply."""

    def __init__(self, engine: Engine, body: Json) -> None:
        self._name = engine.name
        self._body = body
        self._reply = engine.start(body)
        self._first: Json | None = None

    def next_part(self) -> Json | None:
        part = self._reply.next_part()
        return part and {**with_numbered_calls(part, self._body), "model": self._name}

    async def next_part_async(self) -> Json | None:
        try:
            return await asyncio.to_thread(self.next_part)
        except asyncio.CancelledError:
            self._reply.abandon()
            raise

    def response(self, first: Json | None) -> httpx.Response:
        if not self._body.get("stream"):
            return httpx.Response(200, json=first)
        self._first = first
        return httpx.Response(200, stream=self, headers=chat.EVENT_STREAM)

    def __iter__(self) -> Iterator[bytes]:
        part, self._first = self._first, None
        while part:
            yield chat.event(part)
            part = self.next_part()
        yield chat.LAST_EVENT

    async def __aiter__(self) -> AsyncIterator[bytes]:
        part, self._first = self._first, None
        while part:
            yield chat.event(part)
            part = await self.next_part_async()
        yield chat.LAST_EVENT

    def close(self) -> None:
        self._reply.abandon()

    async def aclose(self) -> None:
        self.close()
