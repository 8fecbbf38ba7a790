"""The scripted model behaves the same directly and through the real ChatOpenAI."""

import asyncio
import functools
import operator

import pytest
from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, raw_call, rogue_call, say, scripted_model, show, together
from toolcourse.kit.display import Line, Trace


@tool
def fare(train: str) -> str:
    """Give a fare."""
    return f"{train} 票价 {{result}}"


ASKED = AIMessage("", tool_calls=[{"name": "fare", "args": {"train": "G1"}, "id": "a"}])


@pytest.fixture(params=[ScriptedModel, scripted_model])
def make(request):
    return request.param


def test_the_answer_is_built_from_the_results_and_a_rerun_repeats(make):
    agent = create_agent(
        make([together(call("fare", train="G1"), call("fare", train="G2")), say("{results}!")]), [fare]
    )
    for result in (agent.invoke({"messages": ["?"]}), asyncio.run(agent.ainvoke({"messages": ["?"]}))):
        assert result["messages"][-1].text == "G1 票价 {result}\nG2 票价 {result}!"
        assert [made["id"] for made in result["messages"][1].tool_calls] == ["call_1", "call_2"]


def test_each_question_has_its_own_steps_and_ids_stay_unique(make):
    model = make({"hello": [say("Hi.")], "fare": [call("fare", train="G1")]}).bind_tools([fare])
    assert model.invoke("Hello there").text == "Hi."
    history = [HumanMessage("Fare?"), ASKED, ToolMessage("1", tool_call_id="a"), HumanMessage("Fare again?")]
    assert model.invoke(history).tool_calls[0]["id"] == "call_2"


def test_streams_in_pieces_that_add_up(make):
    model = make([together(say("One moment please."), call("fare", train="G7502 杭州 to Shanghai"))])
    chunks = list(model.bind_tools([fare]).stream("?"))
    whole = functools.reduce(operator.add, chunks)
    assert len(chunks) > 6
    assert (whole.text, whole.tool_calls[0]["args"]) == (
        "One moment please.",
        {"train": "G7502 杭州 to Shanghai"},
    )


def test_can_misbehave_on_purpose(make):
    reply = (
        make([together(raw_call("fare", "{train: G1}"), rogue_call("refund"))]).bind_tools([fare]).invoke("?")
    )
    assert reply.invalid_tool_calls[0]["args"] == "{train: G1}"
    assert reply.tool_calls[0]["name"] == "refund"


@pytest.mark.parametrize(
    ("tools", "history", "message"),
    [
        ([fare.model_copy(update={"name": "票价"})], [], "Invalid tool name"),
        ([fare.model_copy(update={"name": "x" * 65})], [], "Invalid tool name"),
        ([fare, fare], [], "must be unique"),
        ([fare], [ASKED], "Unanswered: a"),
        ([fare], [ASKED, HumanMessage("?"), ToolMessage("1", tool_call_id="a")], "Unanswered: a"),
        ([fare], [ToolMessage("1", tool_call_id="a")], "answers no open tool call"),
        ([fare], [ASKED, *[ToolMessage("1", tool_call_id="a")] * 2], "answers no open tool call"),
    ],
)
def test_is_as_strict_as_a_provider(make, tools, history, message):
    with pytest.raises(Exception, match=message):
        make(lambda seen: say("Fine.")).bind_tools(tools).invoke([HumanMessage("?"), *history])


@pytest.mark.parametrize(
    ("script", "choice", "message"),
    [
        ([], None, "asked for reply 1"),
        ([call("book")], None, "it calls book, but the model was offered fare"),
        ({"weather": [say("Rain.")]}, None, "knows questions that mention"),
        ([say("{result}")], None, "has received none"),
        ([say("No.")], "any", "disobeys tool_choice"),
        ([say("No.")], "fare", "disobeys tool_choice"),
        ([call("fare")], "none", "disobeys tool_choice"),
    ],
)
def test_a_script_that_does_not_fit_says_how_to_go_live(make, script, choice, message):
    with pytest.raises(Exception, match=f"(?s){message}.*COURSE_MODEL"):
        make(script).bind_tools([fare], tool_choice=choice).invoke("?")


def test_records_what_it_was_offered_and_sent():
    model = ScriptedModel([say("Hi.")])
    create_agent(model, [fare], system_prompt="Be brief.").invoke({"messages": ["Hello"]})
    (seen,) = model.requests
    assert (seen.tool_names, [m.text for m in seen.messages]) == (["fare"], ["Be brief.", "Hello"])


def test_a_trace_is_text_in_a_terminal_and_escaped_in_a_page(capsys):
    show([HumanMessage("?"), ASKED, ToolMessage("no", tool_call_id="a", name="fare", status="error")])
    assert capsys.readouterr().out == 'user: ?\nmodel asks [a]: fare(train="G1")\nfare fails [a]: no\n'
    assert "<img" not in Trace([Line("tool", "<img>", "<img>")])._repr_html_()
