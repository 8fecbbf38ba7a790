"""What chapters 9 and 10 say about their guards in prose, where no cell's output shows it."""

import runpy
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain.messages import ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from toolcourse.authoring.cells import run_lesson
from toolcourse.course.catalog import course_root
from toolcourse.kit import ScriptedModel, call, say, scripted_model

THREAD = {"configurable": {"thread_id": "1"}}


@pytest.fixture(scope="module")
def router():
    return run_lesson("09_choosing_tools/02_a_router.ipynb")


@pytest.fixture(scope="module")
def arguments():
    return run_lesson("10_safe_tools/01_arguments_are_untrusted.ipynb")


@pytest.fixture(scope="module")
def results():
    return run_lesson("10_safe_tools/02_results_are_untrusted.ipynb", until="lock_after_reading")


@pytest.fixture(scope="module")
def people():
    return run_lesson("10_safe_tools/03_people_and_permissions.ipynb")


def statuses(tools, middleware, calls, text="Go ahead."):
    agent = create_agent(ScriptedModel([*calls, say("Done.")]), tools, middleware=middleware)
    return [each.status for each in agent.invoke({"messages": [text]})["messages"] if each.type == "tool"]


@pytest.mark.parametrize(
    ("text", "status"), [("查e1001吧", "success"), ("Is E10012 paid?", "error"), ("my phone1001", "error")]
)
def test_an_order_number_is_matched_whole(router, text, status):
    calls = [call("get_order", order="E1001")]
    assert statuses([router.get_order], [router.no_invented_orders], calls, text) == [status]


@pytest.mark.parametrize("expression", ["1e999", "1e999 - 1e999", "1e308 / (1e308 * 10)"])
def test_the_calculator_refuses_what_is_not_finite(arguments, expression):
    assert "no answer" in arguments.calculator.invoke({"expression": expression})


def test_a_link_that_loops_neither_leaks_nor_raises(arguments, tmp_path, monkeypatch):
    root = tmp_path / "notices"
    root.mkdir()
    (root / "luggage.txt").write_text("20 kg", encoding="utf-8")
    (tmp_path / "key.txt").write_text("SAMPLE-KEY", encoding="utf-8")
    try:
        (root / "loop.txt").symlink_to("loop.txt")
        (root / "out.txt").symlink_to(tmp_path / "key.txt")
    except OSError:
        pytest.skip("this system forbids links")
    monkeypatch.setattr(arguments, "root", root)
    assert arguments.notice.invoke({"name": "luggage.txt"}) == "20 kg"
    for name in ["loop.txt", "out.txt", "loop.txt/../out.txt"]:
        assert arguments.notice.invoke({"name": name}) == "There is no such notice."


@pytest.mark.skipif(sys.platform == "win32", reason="Windows removes `..` before it looks at the disk")
def test_a_path_that_leaves_and_returns_tells_which_folders_exist(arguments):
    def read_through(folder):
        return arguments.notice.invoke({"name": f"../{folder}/../notices/luggage.txt"})

    assert "20 kg" in read_through("notices-private")
    assert read_through("payroll") == "There is no such notice."


@wrap_tool_call
def rebuild(request, handler):
    result = handler(request)
    return ToolMessage(result.text, tool_call_id=result.tool_call_id, status=result.status)


@pytest.mark.parametrize(
    ("reader", "outer", "status"),
    [("my_orders", [], "success"), ("read_reviews", [], "error"), ("search", [rebuild], "error")],
    ids=["trusted", "new tool", "no name"],
)
def test_only_a_trusted_result_leaves_email_open(results, reader, outer, status):
    tools = [*results.tools, results.search.model_copy(update={"name": "read_reviews"})]
    calls = [call(reader, query="luggage"), call("send_email", to="li@mail.example", body="Hello.")]
    assert statuses(tools, [*outer, results.lock_after_reading], calls) == ["success", status]


def paused(people):
    middleware = [people.approval, people.enforce_role]
    model = scripted_model([call("book", train="G2", seats=3), say("Done.")])
    agent = create_agent(model, [people.book], middleware=middleware, checkpointer=InMemorySaver())
    assert "__interrupt__" in agent.invoke(people.question, THREAD, context=people.Caller("traveller"))
    return agent


def test_the_context_must_be_passed_again_on_resuming(people):
    approve = Command(resume={"decisions": [{"type": "approve"}]})
    with pytest.raises(AttributeError, match="NoneType"):
        paused(people).invoke(approve, THREAD)
    result = paused(people).invoke(approve, THREAD, context=people.Caller("traveller"))
    assert result["messages"][2].text == "Booked 3 on G2."


def test_a_new_question_on_a_paused_thread_is_refused(people):
    with pytest.raises(Exception, match="Unanswered: call_1"):
        paused(people).invoke({"messages": ["Never mind."]}, THREAD, context=people.Caller("traveller"))


@pytest.fixture(scope="module")
def addresses_in():
    return runpy.run_path(str(course_root() / "solutions/10_safe_tools/03_injection_guard.py"))[
        "addresses_in"
    ]


@given(
    name=st.text("aé'\u2019.+-_=&", max_size=4),
    host=st.text("aä-.", max_size=4),
    around=st.sampled_from(["{}", "Mail {}.", "是{}。", "<{}>", "'{}'?", "({}), please", "mailto:{} @ 9"]),
)
def test_the_exercise_finds_addresses_whole(addresses_in, name, host, around):
    address = f"o{name}n@m{host}l.example"
    assert addresses_in(around.format(address)) == [address]
