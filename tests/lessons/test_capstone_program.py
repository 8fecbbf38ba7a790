"""The finished assistant, run as a student runs it: a process, a keyboard, and a model over HTTP."""

import os
import runpy
import subprocess
import sys
from datetime import date, timedelta
from unittest.mock import Mock

import pytest
from langchain.agents import create_agent

from toolcourse.course import catalog
from toolcourse.kit import ScriptedModel, call, raw_call, say, together
from toolcourse.kit.standins import serve
from toolcourse.kit.standins.chat import ChatService

[EXERCISE] = catalog.select(["personal_assistant"], catalog.exercises())
TOMORROW = str(date.today() + timedelta(days=1))
SCRIPT = {
    "我住在": [call("remember", home="杭州"), say("记住了。")],
    "Book": [
        together(
            call("book", train="G7502", day=TOMORROW, seats=2),
            call("book", train="G2", day=TOMORROW, seats=1),
        ),
        say("{results}"),
    ],
    "rain": [call("weather", city="Suzhou", day=TOMORROW), say("{result}")],
    "dollars": [raw_call("convert", '{"currency":"USD","yuan":14'), say("{result}")],
    "tickets": [call("my_tickets"), lambda seen: say(f"{seen.results[-1]}\n{seen.messages[0].text}")],
}
SAID_OF_A_LIVE_MODEL = "[Live model: openai:any is replying now.]\n"


@pytest.fixture
def assistant(tmp_path):
    def run(*options, typed="", source=EXERCISE.answer_source, **settings):
        program = tmp_path / "assistant.py"
        program.write_text(source, encoding="utf-8")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("COURSE_")}
        environment |= {"PYTHONUTF8": "1", "HOME": str(tmp_path), "USERPROFILE": str(tmp_path), **settings}
        command = [sys.executable, program, *options]
        return subprocess.run(
            command,
            input=typed,
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run


@pytest.fixture
def live():
    """Settings for a model on loopback, which the program takes for a live one."""
    with serve(ChatService(SCRIPT, [])) as address:
        yield {
            "COURSE_MODEL": "openai:any",
            "COURSE_BASE_URL": f"{address}/v1",
            "OPENAI_API_KEY": "none",
            "NO_PROXY": "127.0.0.1",
        }


def test_the_demonstration_uses_every_part_and_leaves_no_memory(assistant, tmp_path):
    ran = assistant(COURSE_OFFLINE="1")
    first, second = ran.stdout.split("--- Visit 2")
    assert (ran.returncode, ran.stderr) == (0, "")
    for expected in (
        "scripted model",
        "checking G7502",
        "chance of rain",
        "USD",
        "lockers at Shanghai",
        "[y/N] y",
    ):
        assert expected in first
    assert "G7604 Hangzhou" in second and "2 on G7502" in second
    assert not list(tmp_path.glob("*.db"))


def test_the_stub_runs_and_says_what_is_missing(assistant):
    ran = assistant(source=EXERCISE.stub_source, COURSE_OFFLINE="1")
    assert (ran.returncode, ran.stderr) == (0, "")
    assert "still to be written (step 1)" in ran.stdout and "No tickets." in ran.stdout


def test_a_chat_is_remembered_by_the_next_process(assistant, live):
    # The script has no reply to the second message, so the provider fails. Input ends at a question.
    typed = [
        "我住在杭州",
        "Something else",
        "",
        "Will it rain?",
        "Book both.",
        "y",
        "not that one",
        "Book again.",
        "y",
    ]
    first = assistant("--name", "li.wei", typed="\n".join(typed), **live)
    assert (first.returncode, first.stderr) == (0, SAID_OF_A_LIVE_MODEL)
    for expected in ("记住了。", "That failed.", "chance of rain", "Booked 2 on G7502", "not that one"):
        assert expected in first.stdout
    assert first.stdout.count("[book]") == 1

    second = assistant("--name", "li.wei", typed="My tickets?\n/quit\nBook both.\n", **live)
    assert (second.returncode, second.stderr) == (0, SAID_OF_A_LIVE_MODEL)
    assert second.stdout.count("G7502") == 1 and "G2 " not in second.stdout
    assert "home: Hangzhou" in second.stdout


def test_a_call_that_was_cut_off_is_not_run_and_the_chat_goes_on(assistant, live):
    ran = assistant(typed="146 yuan in dollars?\nWill it rain?\n", **live)
    assert (ran.returncode, ran.stderr) == (0, SAID_OF_A_LIVE_MODEL)
    assert "[convert]" not in ran.stdout
    assert "gave no answer" in ran.stdout and "chance of rain" in ran.stdout


def test_a_closed_pipe_is_not_blamed_on_the_memory_file(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["assistant.py", "--demo"])
    closed = {"print": Mock(side_effect=BrokenPipeError)}
    with pytest.raises(BrokenPipeError):
        runpy.run_path(str(EXERCISE.root / EXERCISE.solution), closed, "__main__")


def test_a_memory_file_that_is_not_a_database_is_left_alone(assistant, live, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Not a database, and not to be lost.", encoding="utf-8")
    ran = assistant("--memory", notes, **live)
    assert ran.returncode == 1
    assert "notes.txt" in ran.stderr and "Traceback" not in ran.stderr
    assert notes.read_text(encoding="utf-8") == "Not a database, and not to be lost."


def test_the_ticket_office_refuses_with_error_results():
    # Its checks accept a refusal that is returned, so they do not hold the solution to chapter 3's advice.
    [exercise] = catalog.select(["train_tickets"], catalog.exercises())
    office = runpy.run_path(str(exercise.root / exercise.solution))
    calls = together(
        call("search_trains", origin="Lhasa", destination="Suzhou"),
        call("buy", train="G2", count=2),
        call("refund", ticket="T1"),
    )
    agent = create_agent(ScriptedModel([calls, say("Sorry.")]), office["make_tools"]({"G2": 1}))
    messages = agent.invoke({"messages": ["Go."]}, context=office["Traveller"]("u1"))["messages"]
    assert [message.status for message in messages if message.type == "tool"] == ["error"] * 3
