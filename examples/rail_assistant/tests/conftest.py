"""The application with a fake model, beside the real station server on a loopback port."""

import json
import os
import socket
import threading
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx
import pytest
import uvicorn
from assistant.identity import ASSISTANT, Traveller, make_token
from assistant.station_server import make_station_server
from assistant.stations import Stations
from assistant.tickets import TicketOffice
from assistant.web import make_app
from fake_model import FakeModel

SIGN_IN_SECRET, STATIONS_SECRET = "a" * 32, "b" * 32
os.environ.update(no_proxy="127.0.0.1", LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def stations():
    """Tokens travel in HTTP headers, so a server in memory would not check them."""
    server = uvicorn.Server(
        uvicorn.Config(make_station_server(STATIONS_SECRET).http_app(), log_level="error")
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield Stations(url, STATIONS_SECRET)
        server.should_exit = True
        thread.join()


@pytest.fixture
def office(tmp_path):
    return TicketOffice(tmp_path / "tickets.db")


@dataclass
class Browser:
    """Makes the page's requests. `say` and `decide` return the events, of which the last is the view."""

    http: httpx.AsyncClient

    def headers(self, user):
        return {"Authorization": f"Bearer {make_token(Traveller(user), ASSISTANT, SIGN_IN_SECRET, 60)}"}

    async def view(self, user="li"):
        return (await self.http.get("/chats/trip", headers=self.headers(user))).json()

    async def say(self, text, user="li"):
        return await self.post("messages", {"text": text}, user)

    async def decide(self, question, user="li", **decision):
        return await self.post("decisions", {"id": question, **decision}, user)

    async def post(self, path, body, user):
        response = await self.http.post(f"/chats/trip/{path}", json=body, headers=self.headers(user))
        lines = response.raise_for_status().text.split("\n")
        return [json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: ")]


@pytest.fixture
def start(stations, tmp_path):
    """`async with start(replies) as browser`. Starting again is a restart: only the files are kept."""

    @asynccontextmanager
    async def running(*replies, before=()):
        app = make_app([*before, FakeModel(messages=iter(replies))], stations, SIGN_IN_SECRET, tmp_path)
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test")
        async with app.router.lifespan_context(app), client:
            yield Browser(client)

    return running
