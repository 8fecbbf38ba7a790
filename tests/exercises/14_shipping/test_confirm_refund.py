import asyncio

from langchain.agents import create_agent
from langchain.messages import AIMessage
from langchain_core.language_models import GenericFakeChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from toolcourse.kit.checks import attempt, step


async def refunding(answer, threads, calls=1, clicks=1, reply=None, later=73):
    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, *args, **options):
            made = [{"name": "refund", "args": {"order": "E1"}, "id": f"call_{n}"} for n in range(calls)]
            asked = messages[-1].type == "human"
            return GenericFakeChatModel(
                messages=iter([AIMessage("", tool_calls=made if asked else [])])
            )._generate([])

    paid, amount = [], [73]
    refund = answer.make_refund(lambda order: amount[0], lambda key, yuan: paid.append((key, yuan)))
    agent = create_agent(Model(messages=iter([])), [refund], checkpointer=InMemorySaver())
    for name in threads:
        thread = {"configurable": {"thread_id": name}}
        pauses = (await agent.ainvoke({"messages": ["Refund."]}, thread))["__interrupt__"]
        amount[0] = later
        resume = Command(resume={each.id: each.value if reply is None else reply for each in pauses})
        states = await asyncio.gather(*(agent.ainvoke(resume, thread) for _ in range(clicks)))
    return {"paid": paid, "result": states[0]["messages"][-2].text}


@step(1)
def test_pays_only_for_the_offer(answer):
    yes = attempt("a refund, approved", lambda: refunding(answer, "a"))
    yes.part("amounts paid", lambda got: [yuan for _, yuan in got["paid"]]).equals([73])
    for called, how in [("answered with 'no'", {"reply": "no"}), ("whose amount fell to 5", {"later": 5})]:
        no = attempt(f"a refund {called}", lambda how=how: refunding(answer, "a", **how))
        no.part("payments", lambda got: got["paid"]).equals([])
        no.part("the result", lambda got: got["result"]).contains("Not refunded")


@step(2)
def test_one_key_for_each_call(answer):
    called = "two refunds in a reply, twice on one thread and once on another, each approved twice at once"
    got = attempt(called, lambda: refunding(answer, "aab", calls=2, clicks=2))
    got.part("different keys", lambda got: len({key for key, _ in got["paid"]})).equals(6)
