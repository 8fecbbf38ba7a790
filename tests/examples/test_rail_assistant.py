"""The example application as a learner gets it: installed alone, in a browser, and on the local model."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from toolcourse.course.catalog import course_root
from toolcourse.kit import call, say
from toolcourse.kit.server_process import serve_until_killed
from toolcourse.kit.standins import serve
from toolcourse.kit.standins.chat import ChatService

EXAMPLE = course_root() / "examples" / "rail_assistant"
SCRIPT = {
    "Book": [call("book", train="G7502", seats=2), say("{result} <b>Enjoy</b>")],
    "locker": [call("hold_locker", station="Beijing"), say("{result}")],
    "tickets": [call("my_tickets"), say("You have: {result}.")],
}


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH.")


def run(*command, **options):
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_it_installs_and_passes_its_tests_without_the_course(tmp_path, monkeypatch):
    uv, copy = program("uv"), shutil.copytree(EXAMPLE, tmp_path / "mine")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    lock = (course_root() / "requirements.txt").read_text(encoding="utf-8").splitlines()
    (tmp_path / "pins.txt").write_text("\n".join(line for line in lock if "==" in line), encoding="utf-8")
    run(uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    python = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(uv, "pip", "install", "--python", python, "-c", tmp_path / "pins.txt", ".[test]", cwd=copy)
    shutil.rmtree(copy / "assistant")  # so that the tests can only use what was installed
    run(python, "-c", "import importlib.util as u; assert not u.find_spec('toolcourse')", cwd=copy)
    assert " passed" in run(python, "-m", "pytest", "-q", cwd=copy)


@pytest.fixture
def deployed(tmp_path, monkeypatch):
    """Follows the README as far as `serve`, with this service as the model. Gives Li's token."""

    @contextmanager
    def beside(model):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("PYTHONPATH", str(EXAMPLE))
        run(sys.executable, "-m", "assistant", "init")
        with serve(model) as provider, start("stations", tmp_path) as stations:
            monkeypatch.setenv("MODELS", "openai:any")
            monkeypatch.setenv("OPENAI_API_KEY", "none")
            monkeypatch.setenv("OPENAI_BASE_URL", f"{provider}/v1")
            monkeypatch.setenv("STATIONS_URL", f"{stations}/mcp")
            yield run(sys.executable, "-m", "assistant", "link", "li").strip().partition("#")[2]

    return beside


def start(command, folder):
    return serve_until_killed(["assistant", command], folder / f"{command}.log")


def test_its_page_books_once_on_a_double_click_after_a_kill(deployed, tmp_path):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    api = pytest.importorskip("playwright.sync_api")

    def send(text):
        page.get_by_label("Message").fill(text)
        page.get_by_role("button", name="Send").click()

    with deployed(ChatService(SCRIPT)) as token, api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 375, "height": 700})
        page.add_init_script("localStorage.chat = 'trip'")  # a new port has storage of its own
        with start("serve", tmp_path) as address:
            page.goto(f"{address}/#{token}")
            send("Book two seats.")
            page.get_by_text("Book 2 on G7502 for 146 yuan?").wait_for()
        with start("serve", tmp_path) as address:
            page.goto(f"{address}/#{token}")
            page.get_by_role("button", name="Approve").dblclick()
            page.get_by_text("Booked 2 on G7502 for 146 yuan. <b>Enjoy</b>").wait_for()
            send("My tickets?")
            page.get_by_text("You have: 2 on G7502 for 146 yuan.", exact=True).wait_for()
            send("A locker, please.")
            page.get_by_label("size").select_option("large")
            page.screenshot(path=tmp_path / "page.png")
            page.get_by_role("button", name="Answer").click()
            page.get_by_text("A large locker at Beijing is held for li.").wait_for()
    assert (tmp_path / "serve.log").read_text(encoding="utf-8").count("/decisions") == 3


@pytest.mark.local_model
def test_it_answers_with_the_local_model(deployed, tmp_path):
    from toolcourse.kit.model.local import LocalService
    from toolcourse.local_model.engine import Engine

    def whole_reply(request):
        response = LocalService(engine)(request)
        response.read()
        return response

    question = {"text": "Which trains go from Hangzhou to Shanghai?"}
    with Engine() as engine, deployed(whole_reply) as token, start("serve", tmp_path) as address:
        headers = {"Authorization": f"Bearer {token}"}
        reply = httpx.post(f"{address}/chats/trip/messages", json=question, headers=headers, timeout=300)
    events = [json.loads(line[6:]) for line in reply.text.split("\n") if line.startswith("data: ")]
    assert {"type": "progress", "text": "Running find_trains"} in events
    assert "G7502" in events[-1]["messages"][-1]["text"]
