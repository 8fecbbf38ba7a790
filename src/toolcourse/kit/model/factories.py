"""The model that a lesson gets: scripted, recorded or live."""

from typing import Any

import httpx
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel

from toolcourse.kit.live import live_model, live_settings
from toolcourse.kit.model import notice
from toolcourse.kit.script import Script
from toolcourse.kit.standins.chat import ChatService


def chat_model(script: Script) -> BaseChatModel:
    """The live model if one is configured, in which case the script is unused; else `scripted_model`."""
    settings = live_settings()
    return live_model(settings, callbacks=[_SaysLive(settings.model)]) if settings else scripted_model(script)


def scripted_model(script: Script, *, log: list[dict[str, Any]] | None = None) -> BaseChatModel:
    """A real `ChatOpenAI` whose requests are answered in-process from the script, whatever is configured.

    The JSON body of each request is appended to `log`.
    """
    from toolcourse.kit.model.client import chat_openai

    service = ChatService(script, [] if log is None else log)

    def answer(request: httpx.Request) -> httpx.Response:
        notice.say_scripted()
        return service(request)

    return chat_openai("scripted", answer)


def recorded_model(name: str, *, log: list[dict[str, Any]] | None = None) -> BaseChatModel:
    """A real `ChatOpenAI` that replays what a real model replied to the very same request.

    `name` is the recording to look in. A request that is not there goes to the live model, if one is
    configured. The JSON body of each request is appended to `log`.
    """
    from toolcourse.kit.model.client import chat_openai
    from toolcourse.kit.model.recorded import RecordedService

    service = RecordedService(name, [] if log is None else log)
    return chat_openai("recorded", service, service.later, stream_usage=True)


class _SaysLive(BaseCallbackHandler):
    run_inline = True

    def __init__(self, model: str) -> None:
        self.model = model

    def on_chat_model_start(self, *args: Any, **kwargs: Any) -> None:
        notice.say_live(self.model)
