import asyncio
import itertools

from langchain.agents import create_agent
from langchain.messages import AIMessage, RemoveMessage
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from toolcourse.kit.checks import attempt, step


def refunder(refund, orders, saver, reply_id="reply", replies=1):
    """An agent whose scripted model asks to refund these orders, with the same call ids every time."""

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, *args, **options):
            calls = [
                {"name": "refund", "args": {"order": order}, "id": f"call_{n}"}
                for n, order in enumerate(orders)
            ]
            so_far = sum(message.type == "ai" for message in messages)
            asking = AIMessage("", tool_calls=calls, id=f"{reply_id}-{so_far}")
            reply = asking if so_far < replies else AIMessage("Done.")
            return ChatResult(generations=[ChatGeneration(message=reply)])

    return create_agent(Model(messages=iter([])), [refund], checkpointer=saver)


async def decide(answer, replies, amounts):
    """Pause on each order, and resume it with its reply. `amounts` are what look-ups give after the pause."""
    paid, prices = [], itertools.repeat(73)
    refund = answer.make_refund(lambda order: next(prices), lambda key, yuan: paid.append(yuan))
    agent = refunder(refund, list(replies), InMemorySaver())
    thread = {"configurable": {"thread_id": "li"}}
    pauses = (await agent.ainvoke({"messages": ["Refund."]}, thread)).get("__interrupt__", [])
    seen = {"offers": [pause.value for pause in pauses], "paid early": list(paid), "paid": paid}
    prices = itertools.chain(amounts, itertools.repeat(amounts[-1]))
    resume = {pause.id: replies[pause.value["order"]] for pause in pauses}
    state = await agent.ainvoke(Command(resume=resume), thread)
    return {**seen, "results": [each.text for each in state["messages"] if each.type == "tool"]}


def decided(answer, called, replies, amounts=(73,)):
    return attempt(called, lambda: decide(answer, replies, amounts))


def nothing_is_paid(got, calls, tip):
    got.part("amounts paid", lambda got: got["paid"]).equals([], tip=tip)
    got.part("results", lambda got: got["results"]).satisfies(
        lambda texts: len(texts) == calls and all("not refunded" in text.lower() for text in texts),
        "'Not refunded' for each call",
    )


@step(1)
def test_pays_for_the_offer(answer):
    offer = {"order": "E1", "yuan": 73}
    got = decided(answer, "refund(order='E1'), approved", {"E1": offer})
    got.part("offers", lambda got: got["offers"]).equals([offer])
    got.part("paid while waiting", lambda got: got["paid early"]).equals([], tip="Ask first, and then pay.")
    got.part("amounts paid", lambda got: got["paid"]).equals([73])
    got.part("results", lambda got: got["results"]).lacks("Not refunded")


@step(1)
def test_no_other_reply_approves(answer):
    others = ["no", "yes", True, False, {}, {"order": "E9", "yuan": 73}, {"order": "E6", "yuan": 730}]
    others += [{"order": "E7"}, {"order": "E8", "yuan": 73, "approved": False}]
    replies = {f"E{n}": reply for n, reply in enumerate(others)}
    got = decided(answer, f"refunds of 73 yuan, with these replies by order: {replies}", replies)
    nothing_is_paid(got, len(replies), "None of these replies equals the whole offer.")


@step(1)
def test_only_the_amount_shown_is_paid(answer):
    replies = {"E1": {"order": "E1", "yuan": 73}}
    for later in (5, 90):
        got = decided(answer, f"a refund approved at 73 yuan, which is {later} by now", replies, [later])
        nothing_is_paid(got, 1, "The traveller agreed to an offer that no longer holds.")
    got = decided(answer, "a refund that falls from 73 yuan to 5 just after approval", replies, [73, 5])
    got.part("amounts paid", lambda got: got["paid"]).satisfies(
        lambda paid: paid in ([73], []), "[73], or nothing", tip="Pay the amount that you compared."
    )


async def keys_by_turn(answer, turns):
    """In each (thread, reply id) turn, two servers approve the same two refunds at once."""
    saver, keys = InMemorySaver(), []
    refunds = [answer.make_refund(lambda order: 73, lambda key, yuan: keys[-1].append(key)) for _ in range(2)]
    for name, reply_id in turns:
        keys.append([])
        agents = [refunder(refund, ["E1", "E1"], saver, reply_id) for refund in refunds]
        thread = {"configurable": {"thread_id": name}}
        old = (await agents[0].aget_state(thread)).values.get("messages", [])
        request = {"messages": [*(RemoveMessage(id=each.id) for each in old), "Refund."]}
        pauses = (await agents[0].ainvoke(request, thread))["__interrupt__"]
        approve = Command(resume={pause.id: pause.value for pause in pauses})
        await asyncio.gather(*(agent.ainvoke(approve, thread) for agent in agents))
    return keys


@step(2)
def test_one_key_for_each_call(answer):
    turns = [("li", "reply-1"), ("li", "reply-2"), ("Li", "reply-1")]
    called = "two refunds of E1 in one reply, each approved on two servers at once"
    got = attempt(called, lambda: keys_by_turn(answer, turns))
    got.part("different keys", lambda keys: len(set(keys[0]))).equals(
        2, tip="There are two calls. Make the key from ids that are saved with the conversation."
    )
    later = got.part("keys used again in a later reply", lambda keys: len({*keys[0]} & {*keys[1]}))
    later.equals(0, tip="The later reply has the same call ids, and the older messages have been removed.")
    other = got.part("keys used again on another thread", lambda keys: len({*keys[0]} & {*keys[2]}))
    other.equals(0, tip="The threads 'li' and 'Li' have the same message ids and call ids.")


@step(2)
def test_two_replies_in_one_turn(answer):
    async def keys():
        used, thread = [], {"configurable": {"thread_id": "li"}}
        refund = answer.make_refund(lambda order: 73, lambda key, yuan: used.append(key))
        agent = refunder(refund, ["E1"], InMemorySaver(), replies=2)
        state = await agent.ainvoke({"messages": ["Refund."]}, thread)
        for _ in range(2):
            state = await agent.ainvoke(Command(resume=state["__interrupt__"][0].value), thread)
        return used

    got = attempt("two replies to one question, each with a refund under the same call id", keys)
    got.part("different keys", lambda used: len(set(used))).equals(2, tip="Each reply has an id of its own.")
