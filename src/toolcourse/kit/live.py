"""The switch to a live model, and plain explanations of what goes wrong with one."""

import logging
import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.exceptions import ModelConnectionError, ModelTimeoutError
from langchain_core.language_models import BaseChatModel
from pydantic import TypeAdapter

from toolcourse.errors import CourseError

SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")


@dataclass(frozen=True)
class LiveSettings:
    model: str
    base_url: str | None
    extra_body: dict[str, Any] | None


def load_settings() -> None:
    """Add the nearest `.env` to the environment. What is already set there wins."""
    from dotenv import find_dotenv, load_dotenv

    if os.environ.get("COURSE_OFFLINE") or not (path := find_dotenv(usecwd=True)):
        return
    try:
        load_dotenv(path, encoding="utf-8-sig")
    except ValueError:
        raise CourseError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def live_settings() -> LiveSettings | None:
    """The configured live model. Only COURSE_MODEL turns one on, and COURSE_OFFLINE overrules it."""
    load_settings()
    model = os.environ.get("COURSE_MODEL", "").strip()
    if not model or os.environ.get("COURSE_OFFLINE"):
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

    if settings.base_url:
        options["base_url"] = settings.base_url
    if settings.extra_body:
        options["extra_body"] = settings.extra_body
    try:
        model: BaseChatModel = init_chat_model(settings.model, callbacks=[_Explainer(settings)], **options)
    except Exception as error:
        raise CourseError(without_secrets(_why_no_model(error, settings))) from None
    return model


def without_secrets(text: str) -> str:
    """Hide every key in the environment, and any password in an address. Some servers quote the key back."""
    keys = [value.strip() for name, value in os.environ.items() if SECRET_NAME.search(name.upper())]
    for key in sorted(keys, key=len, reverse=True):
        if len(key) >= 6:  # shorter ones are placeholders such as "none"
            text = text.replace(key, "[hidden]")
    return re.sub(r"://[^/\s]*@", "://[hidden]@", text)


class _Explainer(BaseCallbackHandler):
    raise_error = True

    def __init__(self, settings: LiveSettings) -> None:
        self.settings = settings

    def on_llm_error(self, error: BaseException, **kwargs: Any) -> None:
        if cause := _why_call_failed(error, self.settings):
            raise CourseError(without_secrets(cause)) from None


# LangChain logs whatever a callback raises as a fault in that callback. Ours raises on purpose.
logging.getLogger("langchain_core.callbacks.manager").addFilter(
    lambda record: _Explainer.__name__ not in record.getMessage()
)


def _why_no_model(error: Exception, settings: LiveSettings) -> str:
    if isinstance(error, ImportError):
        return f"COURSE_MODEL={settings.model} needs a package that the course does not install. {error}"
    if variable := re.search(r"\b[A-Z_]+_API_KEY\b", str(error)):
        return f"No key for {settings.model}: set {variable[0]}. A local server accepts any value."
    if "provider" in str(error).lower():
        return (
            f"COURSE_MODEL={settings.model} names no provider that LangChain knows. Write provider:model; "
            "for any server with OpenAI's API, the provider is openai."
        )
    return f"COURSE_MODEL={settings.model} could not be set up: {error}"


def _why_call_failed(error: BaseException, settings: LiveSettings) -> str | None:
    where = settings.base_url or "the provider's default address"
    status, said = getattr(error, "status_code", None), str(error)[:400]
    if status in (401, 403):
        # What the server said is left out: it often quotes part of the key.
        return f"The key was refused by {where} (HTTP {status}). Check that it is whole and for this service."
    if status in (400, 404) and re.search(r"model\b.*(not (exist|found)|unknown)|invalid model", said, re.I):
        return f"There is no model named by COURSE_MODEL={settings.model} at {where}. It said: {said}"
    if status in (404, 405):
        advice = "" if urlsplit(where).path.endswith("/v1") else " Most addresses end in /v1."
        return f"{where} has no chat endpoint (HTTP {status}). Check COURSE_BASE_URL.{advice}"
    if isinstance(error, ModelTimeoutError):
        return f"{where} did not answer in time. Check COURSE_BASE_URL and any proxy."
    if isinstance(error, ModelConnectionError | ConnectionError):
        return f"Could not connect to {where}. Check COURSE_BASE_URL, and that the server is running."
    if isinstance(error, UnicodeEncodeError):
        return "The key holds a character that is not ASCII, such as a curly quote. Paste it again."
    return None
