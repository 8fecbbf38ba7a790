"""The model that a lesson gets: scripted by default, live when COURSE_MODEL is set."""

from typing import Any

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from toolcourse.kit.live import live_model, live_settings
from toolcourse.kit.script import Script
from toolcourse.kit.standins import async_client_for, client_for
from toolcourse.kit.standins.chat import ChatService


def chat_model(script: Script) -> BaseChatModel:
    """The live model if one is configured, in which case the script is unused; else `scripted_model`."""
    settings = live_settings()
    return live_model(settings) if settings else scripted_model(script)


def scripted_model(script: Script, *, log: list[dict[str, Any]] | None = None) -> BaseChatModel:
    """A real `ChatOpenAI` whose requests are answered in-process from the script, whatever is configured.

    The JSON body of each request is appended to `log`.
    """
    from langchain_openai import ChatOpenAI  # slow to import, and checks do not need it

    service = ChatService(script, [] if log is None else log)
    return ChatOpenAI(
        model="scripted",
        base_url="http://scripted.invalid/v1",
        api_key=SecretStr("none"),
        http_client=client_for(service),
        http_async_client=async_client_for(service),
        openai_proxy=None,
        http_socket_options=(),  # or it warns about sockets on any machine with a proxy
        max_retries=0,
    )
