from langchain.agents import create_agent
from langchain.tools import ToolRuntime, tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, step, with_runtime

FARES = {"G36": 674, "G87": 578, "G2": 662}
EVENTS = [{"done": 1, "total": 2, "best": "G90"}, {"done": 2, "total": 2, "best": "D1911"}]


def agent_that_writes(events):
    @tool
    def search(runtime: ToolRuntime) -> str:
        """Write some events."""
        for event in events:
            runtime.stream_writer(event)
        return "D1911, at 263 yuan"

    model = ScriptedModel([together(say("Let me look."), call("search")), say("坐 D1911。")])
    return create_agent(model, [search]), model


@step(1)
def test_reports_after_each_request(answer):
    happened = []

    def fare_of(train):
        happened.append(f"request for {train}")
        return FARES[train]

    cheapest = answer.make_cheapest(fare_of)
    search = with_runtime(
        cheapest, {"trains": list(FARES)}, f"with fares {FARES}", stream_writer=happened.append
    )
    search.equals("G87, at 578 yuan", tip="Progress is for the screen. Keep it out of the result.")
    search.part("requests and events", lambda _: happened).equals(
        [
            "request for G36",
            {"done": 1, "total": 3, "best": "G36"},
            "request for G87",
            {"done": 2, "total": 3, "best": "G87"},
            "request for G2",
            {"done": 3, "total": 3, "best": "G87"},
        ],
        tip="Call `runtime.stream_writer` inside the loop, once the train's fare is known.",
    )


@step(2)
def test_yields_each_event_as_it_arrives(answer):
    written = ["well done", EVENTS[0], {"weather": "rain"}, {"model": "CR400"}, EVENTS[1]]
    agent, model = agent_that_writes(written)
    lines = attempt(
        f"follow(agent, ...) with a tool that writes {written}",
        lambda: [(line, len(model.requests)) for line in answer.follow(agent, "Which?") if "best" in line],
    )
    lines.part("progress lines", lambda got: [line for line, _ in got]).equals(
        ["1/2 best so far G90", "2/2 best so far D1911"],
        tip="Stream in `custom` mode too. With a list of modes, each item is a (mode, data) pair.",
    )
    lines.part("requests to the model before the first line", lambda got: got[0][1]).equals(
        1, tip="The run was over before anything was shown. Yield inside the loop over the stream."
    )


@step(3)
def test_ends_with_the_answer_alone(answer):
    agent, model = agent_that_writes([])
    lines = attempt(
        'follow(agent, ...) with a model that says "Let me look." as it calls a silent tool',
        lambda: list(answer.follow(agent, "Which is cheaper?")),
    )
    lines.equals(["坐 D1911。"], tip="The final answer is the model's reply that has no tool calls.")
    lines.part(
        "questions that the model was sent", lambda _: [seen.question for seen in model.requests]
    ).equals(
        ["Which is cheaper?"] * 2,
        tip="One run makes two requests here. A second would repeat every tool call.",
    )
