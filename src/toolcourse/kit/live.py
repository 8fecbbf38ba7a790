"""The switch to a live model."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from pydantic import TypeAdapter

from toolcourse.course.environment import is_offline, load_settings
from toolcourse.course.keys import without_secrets
from toolcourse.errors import CourseError
from toolcourse.kit.model.failures import failed_call, why_no_model, wrong_setting
from toolcourse.kit.proxies import reach_loopback_directly

__all__ = ["LiveSettings", "live_model", "live_settings", "without_secrets"]


@dataclass(frozen=True)
class LiveSettings:
    model: str
    base_url: str | None
    extra_body: dict[str, Any] | None


def live_settings() -> LiveSettings | None:
    """The configured live model. Only COURSE_MODEL turns one on, and COURSE_OFFLINE overrules it."""
    load_settings()
    model = os.environ.get("COURSE_MODEL", "").strip()
    if not model or is_offline():
        return None
    base_url = os.environ.get("COURSE_BASE_URL", "").strip() or None
    if base_url and not base_url.lower().startswith(("http://", "https://")):
        raise CourseError("COURSE_BASE_URL must start with http:// or https://.")
    return LiveSettings(model, base_url, _extra_body())


def _extra_body() -> dict[str, Any] | None:
    """Fields of the provider's own for every request, such as the one that turns thinking off."""
    if not (text := os.environ.get("COURSE_EXTRA_BODY", "").strip()):
        return None
    try:
        return TypeAdapter(dict[str, Any]).validate_json(text)
    except ValueError:
        raise CourseError('COURSE_EXTRA_BODY must be a JSON object, such as {"top_k": 20}.') from None


def live_model(settings: LiveSettings, **options: Any) -> BaseChatModel:
    """The configured model. A call that fails because of a setting raises `CourseError`."""
    from langchain.chat_models import init_chat_model

    from toolcourse.local_model import choice

    if choice.is_local(settings.model):
        return _local_model(choice.own_file(settings.model), **options)
    reach_loopback_directly()
    logging.getLogger("langchain_core.callbacks.manager").addFilter(_is_not_about_the_explainer)
    if settings.base_url:
        options["base_url"] = settings.base_url
    if settings.extra_body:
        options["extra_body"] = settings.extra_body
    options["callbacks"] = [_Explainer(settings), *options.get("callbacks", [])]
    try:
        model: BaseChatModel = init_chat_model(settings.model, **options)
    except Exception as error:
        raise CourseError(why_no_model(error, settings.model)) from None
    return model


def _local_model(own_file: Path | None, **options: Any) -> BaseChatModel:
    """A provider's address and extra fields may be left over in `.env`, and mean nothing to this one."""
    from toolcourse.kit.model.client import chat_openai
    from toolcourse.kit.model.local import LocalService
    from toolcourse.local_model.engine import shared_engine

    service = LocalService(shared_engine(own_file))
    return chat_openai(service.engine.name, service, service.later, stream_usage=True, **options)


class _Explainer(BaseCallbackHandler):
    """Other errors, such as a rate limit, keep their type for middleware, unless they quote a key."""

    raise_error = True

    def __init__(self, settings: LiveSettings) -> None:
        self.settings = settings

    def on_llm_error(self, error: BaseException, **kwargs: Any) -> None:
        if cause := wrong_setting(error, self.settings.model, self.settings.base_url):
            raise CourseError(cause) from None
        if without_secrets(str(error)) != str(error):
            raise CourseError(failed_call(error, self.settings.model)) from None


def _is_not_about_the_explainer(record: logging.LogRecord) -> bool:
    """LangChain logs whatever a callback raises as a fault in that callback. Ours raises on purpose."""
    return _Explainer.__name__ not in record.getMessage()
