from langchain.agents import create_agent
from langchain_core.exceptions import ModelAuthenticationError, ModelRateLimitError, ModelTimeoutError

from toolcourse.kit import ScriptedModel, say
from toolcourse.kit.checks import attempt, step


def outage(answer, fault, down):
    def converse():
        asked = []

        def model(name):
            def reply(seen):
                asked.append(name)
                if name in down:
                    raise fault("down")
                return say("Hello.")

            return ScriptedModel(reply)

        agent = create_agent(model("main"), middleware=answer.steady(model("spare"), 0))
        try:
            agent.invoke({"messages": ["Hi."]})
        except fault:
            asked.append("raised")
        return asked

    return attempt(f"a run while {' and '.join(down)} raised {fault.__name__}", converse)


@step(1)
def test_retries_and_then_falls_back(answer):
    outage(answer, ModelRateLimitError, ["main"]).equals(["main"] * 3 + ["spare"])
    outage(answer, ModelTimeoutError, ["main", "spare"]).equals(["main"] * 3 + ["spare"] * 3 + ["raised"])


@step(2)
def test_other_errors_end_the_run(answer):
    for fault in (ModelAuthenticationError, ZeroDivisionError):
        outage(answer, fault, ["main"]).equals(["main", "raised"])
