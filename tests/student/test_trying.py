"""`course try`, with a scripted stand-in for the model."""

import sys

import pytest

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.kit import call, say, scripted_model
from toolcourse.kit.live import LiveSettings
from toolcourse.student.trying import command

OWN_FILE = '''
from langchain.tools import tool

@tool
def share(people: int) -> float:
    """Share 12 yuan."""
    return 12 / people
'''
# These are about the code around tools: loops, middleware, agents and tests.
WITHOUT_TOOLS = {
    *(exercise.id for exercise in catalog.named_or_all(["14"])),  # the server around an agent
    "answer_a_call",
    "agent_loop",
    "retry_flaky",
    "bounded_agent",
    "malformed_call",
    "sql_agent",
    "pick_from_toolkit",
    "provider_search",
    "mcp_agent",
    "many_servers",
    "filter_server_tools",
    "lint_tool_spec",
    "dynamic_tools",
    "tool_search",
    "injection_guard",
    "approve_booking",
    "role_permissions",
    "catch_the_bugs",
    "check_trajectory",
    "selection_metrics",
    "check_citations",
    "tools_by_meaning",
    "blend_searches",
    "whole_turns",
    "lasting_guard",
}
# A call for each kind of thing that `try_with` supplies, and part of its result.
CALLS = {
    "rules_tool": (call("search_rules", query="guide dogs"), "[R3]"),
    "private_results": (call("get_booking", number="E1001"), "12F"),
    "order_lookup": (call("my_orders", order_id="E1001"), "G7502"),
    "own_toolkit": (call("my_orders"), "E1001"),
    "exchange_rate": (call("price_in", yuan=100, currencies=["GBP"]), "10.75 GBP"),
    "read_state": (call("hand_over", reason="a refund"), "E1001"),
    "parallel_updates": (call("hold", train="G1", count=1), "G1"),
    "user_context": (call("order_status", order_id="E1001"), "paid"),
    "long_term_memory": (call("save_journey", label="a", origin="Suzhou", destination="Shanghai"), "returns"),
    "server_errors": (call("reserve", train="D3125", seats=5), "only 3 seats"),
    "train_tickets": (call("buy", train="G7214", count=2), "80 yuan"),
}


@pytest.fixture
def try_with(monkeypatch, capsys):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(command, "live_settings", lambda: LiveSettings("stand-in", None, None))

    def run(file, script, question="Go.", limit=8):
        monkeypatch.setattr(command, "live_model", lambda settings: scripted_model(script))
        return command.try_tools(str(file), question, limit), capsys.readouterr().out

    return run


@pytest.fixture
def own_file(tmp_path):
    file = tmp_path / "我的 tools.py"
    file.write_text(OWN_FILE, encoding="utf-8-sig", newline="\r\n")
    return file


@pytest.mark.parametrize("exercise", catalog.exercises(), ids=lambda exercise: exercise.id)
def test_every_exercise_can_be_tried_or_says_that_it_has_no_tools(try_with, exercise):
    solution = exercise.root / exercise.solution
    if exercise.id in WITHOUT_TOOLS:
        with pytest.raises(CourseError, match=f"{exercise.id} has no tools"):
            try_with(solution, [])
        return
    step, expected = CALLS.get(exercise.id, (say("Hello."), "Hello."))
    answered, shown = try_with(solution, [step, say("Done.")])
    assert answered and expected in shown.partition("without asking you")[2], shown


def test_it_shows_the_spec_then_warns_then_shows_the_call_and_its_result(try_with, own_file):
    answered, shown = try_with(own_file, [call("share", people=4), say("{result} each.")])
    parts = ["Share 12 yuan.", "people (required)", "run for real", "share(people=4)", "]: 3.0", "3.0 each."]
    places = [shown.index(part) for part in parts]
    assert answered and places == sorted(places)


def test_a_model_that_keeps_asking_is_stopped(try_with, own_file):
    answered, shown = try_with(own_file, lambda seen: call("share", people=4), limit=3)
    assert not answered and shown.count("model asks") == 3 and "limit of 3" in shown


def test_a_tool_that_raises_shows_its_line_and_the_conversation_goes_on(try_with, own_file, monkeypatch):
    typed = iter(["nobody", "two", ""])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    script = {"nobody": [call("share", people=0)], "two": [call("share", people=2), say("{result} each.")]}
    _, shown = try_with(own_file, script, question=None)
    assert "return 12 / people" in shown and "site-packages" not in shown and "6.0 each." in shown


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "no tool at its top level"),
        ("def f(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
    ],
)
def test_a_file_that_gives_no_tools_is_explained(try_with, own_file, source, cause):
    own_file.write_text(source)
    with pytest.raises(CourseError, match=cause):
        try_with(own_file, [])
