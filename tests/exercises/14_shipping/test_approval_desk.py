import asyncio

from langchain.agents import create_agent
from langchain.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, step


@step(1)
def test_threads_are_distinct_and_last(answer):
    pairs = [("li", "a"), ("Li", "a"), ("li", "b"), ("a", "li")]
    pairs += [pair for s in ["", *":/-_|., "] for pair in [(f"x{s}y", "z"), ("x", f"y{s}z")]]

    def ids():
        return [
            [answer.Desk(None).thread(*pair)["configurable"]["thread_id"] for pair in pairs] for _ in "12"
        ]

    got = attempt("thread(...) for 22 pairs, such as ('x:y', 'z') and ('x', 'y:z'), on two desks", ids)
    got.part("different ids", lambda both: len(set(both[0]))).equals(22)
    got.satisfies(lambda both: both[0] == both[1], "the same ids from each desk")


@step(2)
def test_resumes_once(answer):
    async def clicks():
        replies = []

        @tool
        def book(train: str) -> str:
            """Book."""
            replies.append(interrupt(train))
            return "Booked."

        model = ScriptedModel([together(call("book", train="G1"), call("book", train="G2")), say("Done.")])
        agent = create_agent(model, [book], checkpointer=InMemorySaver())
        desk = answer.Desk(agent)
        pauses = (await agent.ainvoke({"messages": ["Go."]}, desk.thread("li", "trip")))["__interrupt__"]
        question = next(each.id for each in pauses if each.value == "G2")
        unknown = await desk.approve("li", "trip", "0" * 32)
        both = await asyncio.gather(*(desk.approve("li", "trip", question) for _ in range(2)))
        return unknown, sorted(both), replies

    got = attempt("approve(...) for an unknown question, then twice at once for G2, beside G1", clicks)
    got.part("for the unknown question", lambda got: got[0]).equals(False)
    got.part("for the double click", lambda got: got[1]).equals([False, True])
    got.part("what the tools were resumed with", lambda got: got[2]).equals(["G2"])
