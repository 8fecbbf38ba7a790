"""Going live: against a stand-in on loopback, and with --live against the configured model."""

import os
import traceback
from unittest import mock

import httpx
import nbformat
import openai
import pytest
from nbclient import NotebookClient

from toolcourse.course.catalog import course_root
from toolcourse.errors import CourseError
from toolcourse.kit import call, chat_model, say
from toolcourse.kit.standins import serve
from toolcourse.kit.standins.chat import ChatService

KEY = "sk-right-0123456789"


@pytest.fixture
def service(tmp_path, monkeypatch):
    """A stand-in provider, with the environment pointing at it."""
    monkeypatch.chdir(tmp_path)
    stand_in = ChatService([say("From the server.")], api_key=KEY, model="good", takes_any_argument=True)
    clean = {k: v for k, v in os.environ.items() if not k.upper().startswith(("COURSE_", "OPENAI_"))}
    with serve(stand_in) as address, mock.patch.dict(os.environ, clean, clear=True):
        os.environ.update(COURSE_MODEL="openai:good", COURSE_BASE_URL=f"{address}/v1", OPENAI_API_KEY=KEY)
        yield stand_in


def ask():
    return chat_model([say("From the script.")]).invoke("?").text


def test_only_course_model_goes_live(service):
    assert ask() == "From the server."
    os.environ["COURSE_OFFLINE"] = "1"
    assert ask() == "From the script."
    del os.environ["COURSE_OFFLINE"], os.environ["COURSE_MODEL"]
    assert ask() == "From the script."
    assert len(service.log) == 1


def test_reads_settings_as_powershell_saves_them(service, tmp_path):
    del os.environ["COURSE_MODEL"]
    text = 'COURSE_MODEL = "openai:good"\r\nexport COURSE_EXTRA_BODY={"enable_thinking": false}\r\n'
    (tmp_path / ".env").write_bytes(text.encode("utf-16"))
    assert ask() == "From the server."
    assert service.log[0]["enable_thinking"] is False


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("OPENAI_API_KEY", "sk-wrong-0123456789", "The key was refused"),
        ("OPENAI_API_KEY", "“sk-wrong-0123456789”", "not ASCII"),
        ("OPENAI_API_KEY", "", "set OPENAI_API_KEY"),
        ("COURSE_MODEL", "openai:gone", "no model named by COURSE_MODEL=openai:gone"),
        ("COURSE_MODEL", "mystery", "Write provider:model"),
        ("COURSE_MODEL", "anthropic:any", "run: .* install .*langchain-anthropic"),
        ("COURSE_BASE_URL", "{address}", "Most addresses end in /v1"),
        ("COURSE_BASE_URL", "localhost/v1", "must start with http"),
        ("COURSE_EXTRA_BODY", "[1]", "must be a JSON object"),
    ],
)
def test_a_wrong_setting_is_named_and_the_key_is_not(service, caplog, name, value, cause):
    os.environ[name] = value.format(address=os.environ["COURSE_BASE_URL"].removesuffix("/v1"))
    with pytest.raises(CourseError, match=cause) as caught:
        ask()
    assert "0123456789" not in "".join(traceback.format_exception(caught.value))
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("status", "code", "said", "cause"),
    [
        (401, "invalid_api_key", "Incorrect API key provided", "The key was refused"),
        (402, "invalid_request_error", "Insufficient Balance", "was not allowed"),
        (403, "AllocationQuota.FreeTierOnly", "The free tier has been exhausted", "was not allowed"),
        (403, "unsupported_country_region_territory", "Country not supported", "was not allowed"),
        (404, "ModelNotOpen", "Your account has not activated the model", "is not available at"),
        (404, None, "Not Found", "has no chat endpoint"),
        (400, None, "Something else", "failed with"),
    ],
)
def test_the_server_is_quoted_without_any_part_of_the_key(service, status, code, said, cause):
    error = {"code": code, "message": f"{said} (sk-ri****6789)"}
    with serve(lambda request: httpx.Response(status, json={"error": error})) as address:
        os.environ["COURSE_BASE_URL"] = f"{address}/v1"
        with pytest.raises(CourseError, match=cause) as caught:
            ask()
    assert f"{said} ([hidden])" in str(caught.value)


def test_a_model_at_another_host_is_reached_through_the_proxy(service):
    os.environ["http_proxy"] = os.environ["COURSE_BASE_URL"].removesuffix("/v1")
    os.environ["COURSE_BASE_URL"] = "http://model.invalid/v1"
    assert ask() == "From the server."


def test_an_error_that_no_setting_causes_keeps_its_type(service):
    service.script = []
    with pytest.raises(openai.BadRequestError):
        ask()


def test_doctor_makes_one_tool_call_and_explains_a_server_that_has_gone(service, course):
    service.script = [call("departures", station="Hangzhou")]
    assert "openai:good is live and called departures" in course("doctor").stdout
    assert len(service.log) == 1
    with serve(service) as closed:
        pass
    result = course("doctor", COURSE_BASE_URL=f"{closed}/v1")
    assert result.returncode == 1 and "Could not connect" in result.stdout


@pytest.mark.live
def test_doctor_and_the_agent_lesson_with_the_configured_model(course, monkeypatch):
    monkeypatch.delenv("COURSE_OFFLINE")
    result = course("doctor", cwd=course_root())
    assert "is live and called" in result.stdout, result.stdout
    path = course_root() / "chapters/01_tool_concepts/03_from_loop_to_agent.ipynb"
    lesson = nbformat.read(path, as_version=4)
    changed = "agent.invoke({'messages': ['Which is the first train from Chengdu?']})"
    lesson.cells.append(nbformat.v4.new_code_cell(changed))
    NotebookClient(lesson, timeout=600).execute(cwd=path.parent)
    assert "Live model" in lesson.cells[-1].outputs[0].data["text/plain"]
