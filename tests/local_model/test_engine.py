"""The real worker process and `ChatOpenAI`, around a stand-in for llama.cpp."""

import asyncio
import subprocess
import sys
from pathlib import Path

import openai
import psutil
import pytest

from toolcourse.errors import CourseError
from toolcourse.kit.live import LiveSettings, live_model
from toolcourse.local_model import choice, store
from toolcourse.local_model.engine import shared_engine

FARE = {"name": "fare", "description": "A fare.", "parameters": {"type": "object", "properties": {}}}


@pytest.fixture
def model(stand_in_runtime):
    yield live_model(LiveSettings("local", "http://left-over.invalid", None))
    shared_engine(None).close()


def test_invoke_stream_and_async_share_one_process(model):
    async def both():
        return [(await model.ainvoke("hi")).text, "".join([part.text async for part in model.astream("hi")])]

    streamed = "".join(part.text for part in model.stream("hi"))
    replies = {model.invoke("hi").text, streamed, *asyncio.run(both())}
    assert len(replies) == 1 and streamed.startswith("hi from")


def test_calls_are_numbered_and_the_file_is_not_named(model):
    reply = model.bind_tools([FARE]).invoke("hi")
    assert reply.tool_calls[0]["id"] == "call_1"
    assert reply.response_metadata["model_name"] == "granite-4.0-350m"


def test_it_answers_again_after_a_refusal_a_crash_and_an_abandoned_stream(model):
    with pytest.raises(openai.BadRequestError, match="no pictures"):
        model.invoke("refuse")
    with pytest.raises(CourseError, match="exit code 9"):
        model.invoke("crash")
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(read_all(model.astream("ramble")), 0.5))
    assert model.invoke("hi").text.startswith("hi from")


async def read_all(stream):
    return [part async for part in stream]


def test_the_worker_ends_when_its_parent_is_killed_in_the_middle_of_a_reply(stand_in_runtime):
    code = (
        "from toolcourse.local_model.engine import Engine\n"
        "reply = Engine().start({'messages': [{'content': 'ramble'}], 'stream': True})\n"
        "print(reply.next_part()['choices'][0]['delta']['content'].split()[-1], flush=True)\n"
        "reply.next_part()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    _, alive = psutil.wait_procs([worker], timeout=5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


def test_missing_and_damaged_weights_are_named(model):
    store.weights().write_bytes(b"GGUF stand-im")
    with pytest.raises(CourseError, match="is damaged. Run `course model`"):
        model.invoke("hi")
    store.weights().unlink()
    with pytest.raises(CourseError, match="not on this machine yet"):
        model.invoke("hi")


def test_a_file_of_ones_own_is_found_from_the_env_file(tmp_path, monkeypatch):
    (tmp_path / ".env").touch()
    (tmp_path / "chapters").mkdir()
    monkeypatch.chdir(tmp_path / "chapters")
    assert choice.own_file("local:my model.gguf") == tmp_path / "my model.gguf"
    assert choice.own_file("local:~/a.gguf") == Path.home() / "a.gguf"
    assert choice.own_file("local") is choice.own_file("openai:local") is None
