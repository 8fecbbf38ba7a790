import asyncio
import re

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool
from pydantic import ValidationError

from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import ainvoke, attempt, invoke, reply_to_call, run, spec, step

ORDERS = {
    "K7": {"passenger": "王芳", "train": "G87", "date": "2027-05-02", "status": "paid"},
    "K8": {"passenger": "Li Wei", "train": "G1", "date": "2027-06-09", "status": "refunded"},
    "K80": {"passenger": "Li Wei", "train": "G2", "date": "2027-06-12", "status": "paid"},
    "M1": {"passenger": "Li Weiming", "train": "G15", "date": "2027-07-01", "status": "paid"},
    "M2": {"passenger": "Li", "train": "G36", "date": "2027-07-02", "status": "paid"},
    "M3": {"passenger": "li wei", "train": "G90", "date": "2027-07-03", "status": "paid"},
    "M4": {"passenger": "LiWei", "train": "G90", "date": "2027-07-04", "status": "paid"},
}


def lookup_for(answer, passenger):
    called = f"MyOrders(orders=..., passenger={passenger!r})"
    made = attempt(called, lambda: answer.MyOrders(orders=ORDERS, passenger=passenger))
    return made.if_raised(
        ValidationError, "Every field but `orders` and `passenger` needs a value.", saying="Field required"
    ).value


@step(1)
def test_the_model_chooses_only_the_order(answer):
    seen = spec(lookup_for(answer, "王芳"))
    seen.part("name", lambda s: s["name"]).equals("my_orders")
    seen.part("arguments", lambda s: list(s["parameters"]["properties"])).equals(
        ["order_id"], tip="The passenger is a field. A model could set an argument to anything."
    )
    seen.part("required", lambda s: s["parameters"].get("required", [])).equals(["order_id"])
    seen.part("order_id", lambda s: s["parameters"]["properties"]["order_id"]).satisfies(
        lambda about: about.get("description"), "a description", tip="Use `Field` in the `args_schema`."
    )


@step(1)
def test_the_argument_is_validated(answer):
    hers = lookup_for(answer, "王芳")
    unhandled = attempt("my_orders", lambda: hers.model_copy(update={"handle_validation_error": False}))
    invoke(unhandled.value, order_id=7).raises(
        ValidationError, tip="7 is not text. A subclass validates its arguments only by its `args_schema`."
    )


@step(1)
def test_each_instance_finds_its_passengers_orders(answer):
    hers, his = lookup_for(answer, "王芳"), lookup_for(answer, "Li Wei")
    tip = "This order is in the tool's own `orders`, and belongs to its own `passenger`."
    invoke(hers, order_id="K7").equals("G87 on 2027-05-02, paid.", tip=tip)
    invoke(his, order_id="K80").equals("G2 on 2027-06-12, paid.", tip=tip)
    ainvoke(his, order_id="K8").equals("G1 on 2027-06-09, refunded.", tip=tip)


@step(2)
def test_an_order_that_does_not_exist(answer):
    his = lookup_for(answer, "Li Wei")
    for order_id in ("K99", "K", "k8", "E1001"):
        invoke(his, order_id=order_id).equals(
            f"You have no order {order_id}.", tip=f"{order_id!r} is not a key of this tool's `orders`."
        )


@step(2)
def test_other_passengers_orders_look_like_missing_ones(answer):
    his = lookup_for(answer, "Li Wei")
    for order_id in ("K7", "M1", "M2", "M3", "M4"):
        owner = ORDERS[order_id]["passenger"]
        invoke(lookup_for(answer, owner), order_id=order_id)
        for ask in (invoke, ainvoke):
            ask(his, order_id=order_id).after("its owner looks the order up").equals(
                f"You have no order {order_id}.",
                tip=f"{order_id} belongs to {owner!r}, and this tool to 'Li Wei'.",
            )
    missing = reply_to_call(his, order_id="K99")
    reply_to_call(his, order_id="K7").after(missing).part("status", lambda message: message.status).equals(
        missing.value.status, tip="K99 does not exist and K7 is someone else's. The status tells them apart."
    )


def async_lookup(passenger, thread_ids):
    async def find(config: RunnableConfig):
        thread_ids.append(str(config["configurable"].get("thread_id")))
        return f"{passenger} has paid."

    return StructuredTool(name="find", description="Find the order.", args_schema={}, coroutine=find)


def recite(seen):
    """A model that answers with what it remembers being told."""
    return say(" | ".join(m.text for m in seen.messages if m.type in ("human", "tool")))


def expect_recital(outcome, expected, fact):
    return outcome.satisfies(
        lambda got: isinstance(got, str), "text", tip="A message's `text` is always a string."
    ).equals(expected, tip=f"This model recites all that it was told. {fact}")


@step(3)
def test_each_passengers_threads_are_their_own(answer):
    # Under "v1", a reply's content is a list of blocks, as it is with some providers.
    model = ScriptedModel({"My order?": [call("find"), recite], "": [recite]}, output_version="v1")
    thread_ids = []

    def lookup(passenger):
        return async_lookup(passenger, thread_ids)

    chat = run(answer.make_chat, model, lookup).value

    hers = expect_recital(run(chat, "王芳", "trip", "Hello."), "Hello.", "This is its first question.")
    his = run(chat, "Li Wei", "trip", "My order?").after(hers)
    expect_recital(his, "My order? | Li Wei has paid.", "Li Wei needs his own history and his own tool.")
    expect_recital(run(chat, "王芳", "Trip", "Hi.").after(hers), "Hi.", "Another `thread_id` starts afresh.")
    again = run(chat, "王芳", "trip", "And now?").after(hers)
    expect_recital(again, "Hello. | And now?", "A thread has its own earlier turns, once each.")

    async def at_once():
        return list(
            await asyncio.gather(chat("王芳", "trip", "My order?"), chat("li wei", "trip", "My order?"))
        )

    attempt("'王芳' and 'li wei' both ask 'My order?' on 'trip', at once", at_once).after(his, again).equals(
        ["Hello. | And now? | My order? | 王芳 has paid.", "My order? | li wei has paid."],
        tip="This model recites all that it was told. Turns can overlap, and 'li wei' is not 'Li Wei'.",
    )

    other_chat = run(answer.make_chat, model, lookup).value
    afresh = run(other_chat, "王芳", "trip", "Hello.").after(hers, "a second make_chat")
    expect_recital(afresh, "Hello.", "Each `make_chat` has conversations of its own.")

    # If Li Wei's name and id were joined, find out with what, and try pairs that join alike in either order.
    joined = re.search("(?:Li Wei|trip)(.*)(?:Li Wei|trip)", thread_ids[0], re.DOTALL)
    between = joined[1] if joined else ""
    tip = "These are two passengers, although each name and id can be joined into the same text."
    secret = run(chat, f"Li{between}Wei", "1", "A secret.").equals("A secret.")
    for other in [("Li", f"Wei{between}1"), ("Wei", f"1{between}Li")]:
        expect_recital(run(chat, *other, "Hello.").after(secret), "Hello.", tip)
    for usual in ":_":  # they may have been joined out of sight, as a key of a dict
        secret = run(chat, f"Maya{usual}2", "3", "A secret.").equals("A secret.")
        expect_recital(run(chat, "Maya", f"2{usual}3", "Hello.").after(secret), "Hello.", tip)
