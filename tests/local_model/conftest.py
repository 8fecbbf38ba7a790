import pytest

from toolcourse.local_model import store

# A stand-in for llama.cpp's wheel, which the real worker process loads. It does what the question says.
STAND_IN_RUNTIME = """
import json, os, time
from unittest.mock import Mock as CommonParams

class Server:
    def __init__(self, params):
        pass

    def handle_chat_completions(self, line, send):
        request = json.loads(line)
        question = request["messages"][-1]["content"]
        if question == "crash":
            os._exit(9)
        if question == "refuse":
            raise ValueError("no pictures")
        call = {"id": "random", "type": "function", "function": {"name": "fare", "arguments": "{}"}}
        message = {"role": "assistant", "content": f"{question} from {os.getpid()}"}
        if "tools" in request:
            message["tool_calls"] = [{**call, "index": 0}]
        choice = {"index": 0, "finish_reason": "stop", "delta" if request["stream"] else "message": message}
        send(json.dumps({"id": "x", "created": 0, "model": "/a/path", "choices": [choice]}).encode())
        if question == "ramble":
            time.sleep(60)
"""


@pytest.fixture
def empty_store(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_MODEL_DIR", str(tmp_path / "模型 store"))
    store.folder().mkdir()


@pytest.fixture
def stand_in_runtime(empty_store):
    store.runtime().mkdir()
    (store.runtime() / "xllamacpp.py").write_text(STAND_IN_RUNTIME)
    store.weights().write_bytes(b"GGUF stand-in")
    store.checksum().write_text(store.digest(store.weights()))
