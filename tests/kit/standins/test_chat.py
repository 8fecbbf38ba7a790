"""What the stand-in for chat completions refuses before it reads its script."""

import pytest

from toolcourse.kit import say
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.chat import ChatService

URL = "https://provider.invalid/v1/chat/completions"
HELLO = {"model": "sample", "messages": [{"role": "user", "content": "Hello."}]}


def tools(count):
    return [{"type": "function", "function": {"name": f"tool_{n}"}} for n in range(count)]


def post(changes, **options):
    return client_for(ChatService([say("Hello.")], **options)).post(URL, json=HELLO | changes)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"enable_search": True}, "Unrecognized request argument supplied: enable_search"),
        ({"messages": []}, "'messages'"),
        ({"tool_choice": "auto"}, "only allowed when 'tools'"),
        ({"tools": tools(129)}, "array too long"),
    ],
)
def test_bad_requests(changes, words):
    response = post(changes)
    assert response.status_code == 400
    assert words in response.json()["error"]["message"]


def test_good_requests():
    assert post({"tools": tools(128), "tool_choice": "auto", "temperature": 0, "stream": False}).is_success
    assert post({"enable_search": True}, takes_any_argument=True).is_success


def test_a_body_that_is_not_json():
    assert client_for(ChatService([])).post(URL, content="Hello.").status_code == 400
