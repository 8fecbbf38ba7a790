"""Plain explanations of what goes wrong with a live model. Each quotes the server, and none a key."""

import re

from langchain_core.exceptions import ModelConnectionError, ModelTimeoutError

from toolcourse.course.installing import install_command
from toolcourse.course.keys import without_secrets, without_whole_secrets

LONGEST_READ = 10_000  # a gateway may answer with a whole page
LONGEST_QUOTE = 500
UNKNOWN_MODEL = re.compile(r"model\b.*(not (exist|found)|unknown)|invalid model", re.IGNORECASE)


def why_no_model(error: Exception, model: str) -> str:
    """Why the model could not even be made."""
    model = without_whole_secrets(model)
    if isinstance(error, ImportError) and (package := re.search(r"langchain-[\w-]+", str(error))):
        command = install_command(package[0])
        return f"COURSE_MODEL={model} needs the package {package[0]}. To add it, run: {command}"
    if variable := re.search(r"\b[A-Z_]+_API_KEY\b", str(error)):
        return f"No key for {model}: set {variable[0]}. A local server accepts any value."
    if "provider" in str(error).lower():
        return (
            f"COURSE_MODEL={model} names no provider that LangChain knows. Write provider:model; "
            "for any server with OpenAI's API, the provider is openai."
        )
    return f"COURSE_MODEL={model} could not be set up: {_quoted(error)}"


def wrong_setting(error: BaseException, model: str, base_url: str | None) -> str | None:
    """Why a call failed, if the reader's settings or account are the likely cause."""
    model = without_whole_secrets(model)
    where = without_whole_secrets(base_url or "the provider's default address")
    if status := getattr(error, "status_code", None):
        cause = _cause_of_refusal(status, str(error)[:LONGEST_READ], model, where)
        return f"{cause}\nThe server said: {_quoted(error)}" if cause else None
    if isinstance(error, ModelTimeoutError):
        return f"{where} did not answer in time. Check COURSE_BASE_URL and any proxy."
    if isinstance(error, ModelConnectionError | ConnectionError):
        return f"Could not connect to {where}. Check COURSE_BASE_URL, any proxy, and that the server runs."
    if isinstance(error, UnicodeEncodeError):
        return "The key holds a character that is not ASCII, such as a curly quote. Paste it again."
    return None


def failed_call(error: BaseException, model: str) -> str:
    """Any other failure, in the words of the server or the client."""
    return f"{without_whole_secrets(model)} failed with {type(error).__name__}: {_quoted(error)}"


def _cause_of_refusal(status: int, said: str, model: str, where: str) -> str | None:
    if status == 401:
        return f"The key was refused by {where} (HTTP 401). Check that it is whole and for this service."
    if status in (402, 403):
        return (
            f"The request was not allowed by {where} (HTTP {status}). "
            "Check the account's balance, quota, region and permissions."
        )
    if status in (400, 404) and UNKNOWN_MODEL.search(said):
        return f"There is no model named by COURSE_MODEL={model} at {where}, or none that you may use."
    if status == 404 and "model" in said.lower():
        return f"COURSE_MODEL={model} is not available at {where}. Check that your account has it turned on."
    if status in (404, 405) and where.rstrip("/").endswith("/v1"):
        return f"{where} has no chat endpoint (HTTP {status}). Check COURSE_BASE_URL."
    if status in (404, 405):
        return (
            f"{where} has no chat endpoint (HTTP {status}). Check COURSE_BASE_URL. Most addresses end in /v1."
        )
    return None


def _quoted(error: BaseException) -> str:
    """One printable line. Keys are hidden before it is cut short, so that the cut leaves no part of one."""
    printable = "".join(each if each.isprintable() else " " for each in str(error)[:LONGEST_READ])
    return " ".join(without_secrets(printable).split())[:LONGEST_QUOTE]
