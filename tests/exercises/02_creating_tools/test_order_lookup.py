import re

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool
from pydantic import ValidationError

from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import attempt, invoke, run, spec, step

ORDERS = {
    "K7": {"passenger": "王芳", "train": "G87", "date": "2027-05-02", "status": "paid"},
    "K8": {"passenger": "Li Wei", "train": "G1", "date": "2027-06-09", "status": "refunded"},
}


def lookup_for(answer, passenger):
    called = f"MyOrders(orders=..., passenger={passenger!r})"
    return (
        attempt(called, lambda: answer.MyOrders(orders=ORDERS, passenger=passenger))
        .satisfies(
            bool, "a tool", tip="Declare `name`, `description` and both of your own fields, each with a type."
        )
        .value
    )


@step(1)
def test_the_model_chooses_only_the_order(answer):
    seen = spec(lookup_for(answer, "王芳"))
    seen.part("name", lambda s: s["name"]).equals("my_orders")
    seen.part("arguments", lambda s: list(s["parameters"]["properties"])).equals(
        ["order_id"], tip="The passenger is a field. As an argument, a model could set it to anyone."
    )
    seen.part("order_id", lambda s: s["parameters"]["properties"]["order_id"]).satisfies(
        lambda about: about.get("description"), "a description", tip="Use `Field` in the `args_schema`."
    )


@step(1)
def test_the_argument_is_validated(answer):
    invoke(lookup_for(answer, "王芳"), order_id=7).raises(
        ValidationError, tip="A subclass validates its arguments only when it has an `args_schema`."
    )


@step(1)
def test_each_instance_finds_its_passengers_order(answer):
    hers, his = lookup_for(answer, "王芳"), lookup_for(answer, "Li Wei")
    tip = "Look in `self.orders`, which is not always rail.ORDERS."
    invoke(hers, order_id="K7").equals("G87 on 2027-05-02, paid.", tip=tip)
    invoke(his, order_id="K8").equals("G1 on 2027-06-09, refunded.", tip=tip)


@step(2)
def test_other_orders_look_like_missing_ones(answer):
    hers = lookup_for(answer, "王芳")
    invoke(hers, order_id="K99").equals("You have no order K99.")
    invoke(hers, order_id="K8").equals(
        "You have no order K8.", tip="K8 is Li Wei's, and this tool was made for 王芳."
    )


def async_lookup(passenger, thread_ids):
    async def find(config: RunnableConfig):
        thread_ids.append(str(config["configurable"].get("thread_id")))
        return f"{passenger} has paid."

    return StructuredTool(name="find", description="Find the order.", args_schema={}, coroutine=find)


def recite(seen):
    """A model that answers with what it remembers being told."""
    return say(" | ".join(m.text for m in seen.messages if m.type in ("human", "tool")))


@step(3)
def test_each_passengers_threads_are_their_own(answer):
    model = ScriptedModel({"My order?": [call("find"), recite], "": [recite]})
    thread_ids = []

    def lookup(passenger):
        return async_lookup(passenger, thread_ids)

    chat = run(answer.make_chat, model, lookup).value

    run(chat, "王芳", "trip", "Hello.").equals(
        "Hello.", tip="Run the agent with `await`, and return its last message's text."
    )
    run(chat, "Li Wei", "trip", "My order?").equals(
        "My order? | Li Wei has paid.",
        tip="This model recites all that it was told. 王芳 chose the same thread id, but Li Wei needs his "
        "own history, and his own tool, which only `ainvoke` can run.",
    )
    run(chat, "王芳", "refund", "Good morning.").equals(
        "Good morning.", tip="This model recites all that it was told. A new `thread_id` starts afresh."
    )
    run(chat, "王芳", "trip", "And now?").equals(
        "Hello. | And now?",
        tip="This model recites all that it was told. Does her checkpointer last from one turn to the next?",
    )

    # If Li Wei's name and id were joined, find out with what, and try pairs that join alike in either order.
    joined = re.search("(?:Li Wei|trip)(.*)(?:Li Wei|trip)", thread_ids[0], re.DOTALL)
    between = joined[1] if joined else ""
    owner = (f"Li{between}Wei", "1")
    run(chat, *owner, "A secret.").equals("A secret.")
    for other in [("Li", f"Wei{between}1"), ("Wei", f"1{between}Li")]:
        run(chat, *other, "Hello.").equals(
            "Hello.",
            tip=f"That is the conversation of {owner}. Joined into one text, the two pairs are the same. "
            "Give each passenger a checkpointer, or use the `repr` of the pair.",
        )
