from langchain.agents import create_agent
from langchain.tools import ToolRuntime, tool

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, step


def heard(answer, called, fault=None):
    async def listen():
        @tool
        async def search(runtime: ToolRuntime) -> str:
            """Search."""
            runtime.stream_writer("checking G1")
            if fault:
                raise fault("key=swordfish")
            runtime.stream_writer("checking G2")
            return (await ScriptedModel([say("staff only")]).ainvoke("Summarise.")).text

        model = ScriptedModel([together(say("Wait."), call("search")), say("Two trains.")])
        return [event async for event in answer.events(create_agent(model, [search]), "Trains?")]

    return attempt(called, listen)


@step(1)
def test_only_the_agents_model_is_heard(answer):
    got = heard(answer, "events(...) with a tool that asks a model of its own")
    got.part("tokens", lambda events: [e["text"] for e in events if e["type"] == "token"]).equals(
        ["Wait.", "Two ", "trains."]
    )


@step(2)
def test_progress_keeps_its_place(answer):
    got = heard(answer, "events(...) with a tool that reports twice between two replies")
    wanted = ["Wait.", "checking G1", "checking G2", "trains."]
    got.part("events", lambda events: [(e["type"], e["text"]) for e in events if e["text"] in wanted]).equals(
        list(zip(["token", "progress", "progress", "token"], wanted, strict=True))
    )


@step(3)
def test_a_failure_is_an_event(answer):
    for fault in (OSError, KeyError):
        got = heard(answer, f"events(...) with a tool that raises {fault.__name__}", fault)
        got.lacks("swordfish").contains("Wait.")
        got.part("the last event", lambda events: events[-1]).equals(
            {"type": "error", "text": "Something went wrong."}
        )
