from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langgraph.config import get_stream_writer

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, run, step, with_runtime

FARES = {"G36": 674, "G87": 578, "G2": 662, "G1": 662}
FIRST, LAST = {"done": 1, "total": 2, "best": "G90"}, {"done": 2, "total": 2, "best": "D1911"}
LOOKING, FOUND, ADVICE = "Let me look.", "D1911, at 263 yuan", "坐 D1911。"


def agent_that_writes(events, **model_options):
    def search():
        for event in events:
            get_stream_writer()(event)
        return FOUND

    no_arguments = {"type": "object", "properties": {}}
    tool = StructuredTool(name="search", description="Search.", args_schema=no_arguments, func=search)
    model = ScriptedModel([together(say(LOOKING), call("search")), say(ADVICE)], **model_options)
    return create_agent(model, [tool]), model


def watch_stream(agent):
    """A list that gains each item of the agent's stream at the time that it is taken."""
    taken, stream = [], agent.stream

    def watched(*args, **options):
        for item in stream(*args, **options):
            taken.append(item)
            yield item

    agent.stream = watched
    return taken


@step(1)
def test_reports_after_each_request(answer):
    happened = []

    def fare_of(train):
        happened.append(f"request for {train}")
        return FARES[train]

    def write(event):
        happened.append(event)

    cheapest = run(answer.make_cheapest, fare_of).value
    search = with_runtime(
        cheapest, {"trains": ["G36", "G87", "G2"]}, f"with fares {FARES}", stream_writer=write
    )
    search.equals("G87, at 578 yuan", tip="The result stays as it was.")
    search.part("requests and events", lambda _: happened).equals(
        [
            "request for G36",
            {"done": 1, "total": 3, "best": "G36"},
            "request for G87",
            {"done": 2, "total": 3, "best": "G87"},
            "request for G2",
            {"done": 3, "total": 3, "best": "G87"},
        ],
        tip="Each request is followed by a new dict on the stream, about all the fares known by then.",
    )

    again = with_runtime(cheapest, {"trains": ["G2", "G1"]}, "on the same tool", stream_writer=write)
    again = again.after(search)
    again.equals("G2, at 662 yuan", tip="Each search starts afresh, and of two equal fares the first wins.")
    again.part(
        "its first event", lambda _: [each for each in happened[6:] if isinstance(each, dict)][0]
    ).equals({"done": 1, "total": 2, "best": "G2"}, tip="Each search starts afresh.")

    twice = with_runtime(cheapest, {"trains": ["G1", "G1"]}, "with one train twice", stream_writer=write)
    twice.part("its last event", lambda _: happened[-1]).satisfies(
        lambda event: event["done"] == event["total"], "an event in which all are done", "Count them one way."
    )


@step(2)
def test_yields_each_event_as_it_arrives(answer):
    written = ["well done", FIRST, {"model": "CR400"}, ["done"], 7, LAST, {"total": 9, "best": "K1"}, LAST]

    def follow():
        agent, model = agent_that_writes(written)
        taken = watch_stream(agent)
        return [(line, len(model.requests), repr(taken[-1:])) for line in answer.follow(agent, "Which?")]

    def progress(shown):
        """What the model and the tool said is step 3's concern."""
        return [each for each in shown if each[0] and each[0] not in f"{LOOKING} {FOUND} {ADVICE}"]

    shown = attempt(f"follow(agent, ...) with a tool that writes {written}", follow)
    shown.part("progress lines", lambda got: [line for line, _, _ in progress(got)]).equals(
        ["1/2 best so far G90", "2/2 best so far D1911", "2/2 best so far D1911"],
        tip='The `custom` mode carries all of these, and three of them are dicts with "done".',
    )
    tip = "The first line was held back. Yield it inside the loop over the stream, as its event arrives."
    shown.part("requests to the model before the first line", lambda got: progress(got)[0][1]).equals(1, tip)
    shown.part("what `follow` had read by then", lambda got: how_far(progress(got)[0][2])).equals(
        "nothing after the first event", tip
    )


def how_far(latest_item):
    in_time = FIRST["best"] in latest_item or latest_item == "[]"  # empty if it streams by another method
    return "nothing after the first event" if in_time else "later items of the stream"


@step(3)
def test_ends_with_the_answer_alone(answer):
    def follow():
        agent, model = agent_that_writes([], output_version="v1")  # replies in content blocks
        lines = list(answer.follow(agent, "Which is cheaper?"))
        return lines, [seen.question for seen in model.requests]

    seen = attempt(f'follow(agent, ...) with a model that says "{LOOKING}" as it calls a silent tool', follow)
    seen.part("lines", lambda got: got[0]).equals(
        [ADVICE], tip="The final answer is the `text` of the model's reply that has no tool calls."
    )
    seen.part("requests to the model", lambda got: len(got[1])).equals(
        2, tip="One run makes two requests here. A second would repeat every tool call."
    )
    seen.part("the question that the model was sent", lambda got: got[1][0]).equals("Which is cheaper?")
