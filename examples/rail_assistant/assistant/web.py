"""The web server: a page, and three requests that it makes."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

import jwt
from fastapi import Depends, FastAPI, HTTPException
from fastapi.responses import FileResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.sse import EventSourceResponse
from langchain.chat_models import BaseChatModel
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from pydantic import BaseModel, Field

from assistant.agent import build_agent
from assistant.chats import Chat, Decision, Event
from assistant.identity import traveller_in
from assistant.stations import Stations
from assistant.tickets import TicketOffice

PAGE = Path(__file__).with_name("page.html")
Bearer = Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]


class Message(BaseModel):
    text: str = Field(min_length=1, max_length=2000)


def make_app(models: Sequence[BaseChatModel], stations: Stations, secret: str, data: Path) -> FastAPI:
    """`secret` signs the travellers' tokens. Conversations and tickets are kept in the folder `data`."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        data.mkdir(parents=True, exist_ok=True)
        office = TicketOffice(data / "tickets.db")
        async with AsyncSqliteSaver.from_conn_string(str(data / "chats.db")) as checkpointer:
            app.state.agent = await build_agent(models, office, stations, checkpointer)
            yield

    app = FastAPI(lifespan=lifespan)

    async def own_chat(name: str, bearer: Bearer) -> Chat:
        try:
            traveller = traveller_in(bearer.credentials, secret)
        except jwt.InvalidTokenError:
            raise HTTPException(401, "Please sign in again.", {"WWW-Authenticate": "Bearer"}) from None
        return Chat(app.state.agent, traveller, name)

    OwnChat = Annotated[Chat, Depends(own_chat)]

    @app.get("/")
    def page() -> FileResponse:
        return FileResponse(PAGE)

    @app.get("/chats/{name}")
    async def view(chat: OwnChat) -> Event:
        return await chat.view()

    @app.post("/chats/{name}/messages", response_class=EventSourceResponse)
    async def say(message: Message, chat: OwnChat) -> AsyncIterator[Event]:
        async for event in chat.say(message.text):
            yield event

    @app.post("/chats/{name}/decisions", response_class=EventSourceResponse)
    async def decide(decision: Decision, chat: OwnChat) -> AsyncIterator[Event]:
        async for event in chat.decide(decision):
            yield event

    return app
