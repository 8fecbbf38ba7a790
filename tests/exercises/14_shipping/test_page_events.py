import asyncio

from langchain.agents import create_agent
from langchain.agents.middleware import before_agent
from langchain.messages import AIMessageChunk
from langchain.tools import ToolRuntime, tool
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.outputs import ChatGenerationChunk

from toolcourse.kit import ScriptedModel, say
from toolcourse.kit.checks import attempt, step

FAILED = {"type": "error", "text": "Something went wrong."}


def listen(answer, reports=(), tool_fault=None, model_fault=None):
    """Run an agent whose model says "Wait." and calls a tool, and then writes its answer in five pieces."""
    events, heard_by_then = [], []

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

        async def _astream(self, messages, *args, **options):
            if messages[-1].type == "human":
                search = {"name": "search", "args": {}, "id": "1"}
                yield ChatGenerationChunk(message=AIMessageChunk("Wait.", tool_calls=[search]))
                return
            heard_by_then.append(list(events))
            thought, words = {"type": "reasoning", "reasoning": "Hmm."}, {"type": "text", "text": " trains."}
            for content in ["", "1", "1", "\n", [thought], [words]]:
                yield ChatGenerationChunk(message=AIMessageChunk(content))
            if model_fault:
                raise model_fault("key=swordfish")

    @before_agent
    async def screen(state, runtime):
        await ScriptedModel([say("screened")]).ainvoke("Is this safe?")

    @tool
    async def search(runtime: ToolRuntime) -> str:
        """Search."""
        for report in reports:
            runtime.stream_writer(report)
        if tool_fault:
            raise tool_fault("key=swordfish")
        return (await ScriptedModel([say("staff only")]).ainvoke("Summarise.")).text

    async def run():
        agent = create_agent(Model(messages=iter([])), [search], middleware=[screen])
        async for event in answer.events(agent, "Trains?"):
            events.append(event)
        return {"events": events, "heard by then": heard_by_then}

    return run()


def tokens(*texts):
    return [{"type": "token", "text": text} for text in texts]


def progress(*texts):
    return [{"type": "progress", "text": text} for text in texts]


def without_noise(events):
    """Leave out the pieces that step 1 is about, so that one slip costs one point."""
    return [each for each in events if each["type"] != "token" or each["text"] in ("Wait.", "1")]


@step(1)
def test_only_the_agents_model_is_heard(answer):
    got = attempt("events(...) where a tool and a hook ask models of their own", lambda: listen(answer))
    texts = got.part("texts", lambda got: [each["text"] for each in got["events"]])
    texts.lacks("staff only", "screened", tip="Those words are not from the agent's model step.")
    texts.lacks("Hmm.", tip="A piece's content can be a list of blocks. Its `text` is only the words.")
    pieces = ["Wait.", "1", "1", "\n", " trains."]
    texts.equals(pieces, tip="Pass on each piece's `text` as it is, unless it is empty.")
    got.part("events", lambda got: got["events"]).equals(tokens(*pieces))
    early = got.part("what was yielded before each final reply began", lambda got: got["heard by then"])
    early.equals([tokens("Wait.")], tip="Run the agent once, and yield each event as it comes.")


@step(1)
def test_a_model_that_does_not_stream_is_heard_too(answer):
    async def hear():
        agent = create_agent(ScriptedModel([say("G1 has seats.")], disable_streaming=True), [])
        return [event async for event in answer.events(agent, "Seats?")]

    attempt("events(...) with a model that does not stream", hear).equals(
        tokens("G1 has seats."), tip="Its one piece is a whole `AIMessage`, and not a chunk."
    )


@step(2)
def test_progress_keeps_its_place(answer):
    reports = ["checking G1", "checking G1", {"done": 2}, 0]
    got = attempt(f"events(...) with a tool that writes {reports}", lambda: listen(answer, reports))
    got.part("events", lambda got: without_noise(got["events"])).equals(
        [*tokens("Wait."), *progress(*reports), *tokens("1", "1")],
        tip="Each thing that the tool writes is one event, unchanged, between the model's two replies.",
    )
    got.part("runs of the agent", lambda got: len(got["heard by then"])).equals(1)


@step(3)
def test_a_failure_is_an_event(answer):
    class Unforeseen(Exception):
        pass

    for called, how, before in [
        ("a tool that raises OSError", {"tool_fault": OSError}, tokens("Wait.")),
        ("a model that breaks off its reply", {"model_fault": Unforeseen}, tokens("Wait.", "1", "1")),
    ]:
        got = attempt(f"events(...) with {called}", lambda how=how: listen(answer, **how))
        got = got.if_raised(Exception, "The check raised this on purpose. Catch it.", saying="swordfish")
        got.part("events", lambda got: without_noise(got["events"])).equals([*before, FAILED])
        got.part("events", lambda got: got["events"]).lacks("swordfish")


@step(3)
def test_cancelling_is_not_a_failure(answer):
    async def leave():
        waiting, events = asyncio.Event(), []

        @before_agent
        async def slow(state, runtime):
            waiting.set()
            await asyncio.Event().wait()

        async def page():
            agent = create_agent(ScriptedModel([say("Hello.")]), middleware=[slow])
            try:
                async for event in answer.events(agent, "Trains?"):
                    events.append(event)
            finally:
                waiting.set()

        task = asyncio.create_task(page())
        await waiting.wait()
        task.cancel()
        await asyncio.wait([task])
        return {"events": events, "cancelled": task.cancelled()}

    attempt("events(...), cancelled while the agent works", leave).equals(
        {"events": [], "cancelled": True}, tip="`CancelledError` is not an `Exception`. Let it through."
    )
