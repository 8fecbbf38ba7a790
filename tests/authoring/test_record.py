"""Recordings: making, storing and replaying them. A stand-in takes the real model's place."""

import asyncio

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool

from toolcourse.authoring import record
from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.kit import ScriptedModel, call, recorded_model, say
from toolcourse.kit.live import LiveSettings
from toolcourse.kit.model import journal, notice, recorded, recordings
from toolcourse.kit.standins import chat
from toolcourse.local_model import recorder

HELD = record.all_recordings()  # which refuses a file that was edited


@tool
def fare(train: str) -> str:
    """Give the fare on a train."""
    return "40 yuan"


@pytest.fixture
def record_as(tmp_path, monkeypatch):
    """`record_as(user, questions)` records them as "trial", and returns those put to the model."""
    monkeypatch.setattr(recordings, "FOLDER", tmp_path)
    monkeypatch.setattr(notice, "_told", set())

    def run(user, questions):
        asked = []

        def stand_in(request):
            asked.append(request["messages"][-1]["content"])
            made = {"id": "rAnd0m", "type": "function", "function": {"name": "fare", "arguments": "{}"}}
            message = {"role": "assistant", "content": f"Re: {asked[-1]}", "tool_calls": [made]}
            return chat.completion("x", "stand-in", message, "tool_calls")

        with monkeypatch.context() as patch:
            patch.setattr(recorder, "reply_to_record", stand_in)
            patch.setenv(journal.JOURNAL, str(notes := tmp_path / "notes"))
            patch.setenv(journal.RECORDING, "1")
            for question in questions:
                recorded_model("trial").bind_tools([fare]).invoke(question)
        list(record._update(user, journal.read(notes)))
        notes.unlink(missing_ok=True)
        recordings._read.cache_clear()
        return asked

    return run


def test_only_what_is_missing_is_asked_and_what_nobody_uses_is_dropped(record_as):
    assert record_as("a", ["one", "two", "三"]) == ["one", "two", "三"]
    assert record_as("b", ["two"]) == []
    assert record_as("a", ["one", "four"]) == ["four"]
    kept = record.all_recordings()["trial"].exchanges.values()
    assert [each.request["messages"][0]["content"] for each in kept] == ["one", "two", "four"]
    assert len(record.unused(record.all_recordings(), "a", [])) == 2
    record_as("a", [])
    record_as("b", [])
    assert record.all_recordings() == {}


def test_the_file_holds_each_tool_once_and_the_reply_unedited_and_refuses_an_edit(record_as):
    record_as("a", ["one", "two"])
    path = recordings.path_of("trial")
    text = path.read_text(encoding="utf-8")
    assert text.count("Give the fare") == 1 and text.count("rAnd0m") == 2
    path.write_text(text, newline="\r\n")
    assert len(recordings.Recording.read(path).exchanges) == 2
    path.write_text(text.replace("Re: one", "Re: won"))
    with pytest.raises(CourseError, match="edited or damaged"):
        recorded_model("trial")


def test_every_way_of_asking_replays_the_same_reply(record_as, capsys):
    record_as("a", ["one"])
    log = []
    model = recorded_model("trial", log=log).bind_tools([fare])
    first, *rest = model.stream("one")
    for reply in (model.invoke("one"), sum(rest, first), asyncio.run(model.ainvoke("one"))):
        assert (reply.text, reply.tool_calls[0]["id"]) == ("Re: one", "call_1")
    assert len(log) == 3 and capsys.readouterr().err.count("Recorded model") == 1


def test_a_changed_request_says_how_to_go_live_and_then_does(record_as, monkeypatch, capsys):
    record_as("a", ["one"])
    agent = create_agent(recorded_model("trial"), [fare])
    with pytest.raises(CourseError, match="COURSE_MODEL=local"):
        agent.invoke({"messages": ["new"]})
    stand_in = ScriptedModel([call("fare", train="G1"), say("It is {result}.")])
    monkeypatch.setattr(recorded, "live_settings", lambda: LiveSettings("stand-in", None, None))
    monkeypatch.setattr(recorded, "live_model", lambda settings: stand_in)
    streamed = agent.stream({"messages": ["new"]}, stream_mode="messages")
    assert "".join(part.text for part, _ in streamed if part.type != "tool") == "It is 40 yuan."
    assert "Live model: stand-in" in capsys.readouterr().err


@pytest.mark.parametrize("user", sorted(record.users(HELD)))
def test_whatever_a_reply_is_kept_for_exists_and_uses_it(user):
    source = catalog.course_root() / user
    assert source.is_file(), f"Run: course author record {user}"
    if source.suffix != ".ipynb":  # a lesson is checked as nbval runs it
        assert not record.unused(HELD, user, record.uses_of(source))
