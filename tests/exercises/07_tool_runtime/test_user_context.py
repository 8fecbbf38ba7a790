import runpy

from langchain.agents import create_agent
from langchain.tools import ToolException
from langgraph.checkpoint.memory import InMemorySaver

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, question, spec, step, tool_messages, with_runtime

UNHANDLED = "A `ToolException` ends the run unless the tool has `handle_tool_error`."


def status(answer, order_id, who, name):
    traveller = answer.Traveller(who, name)
    note = f"as {name} ({who})"
    outcome = with_runtime(answer.order_status, {"order_id": order_id}, note, context=traveller)
    return outcome.part("", lambda reply: getattr(reply, "text", reply))


def history(seen):
    return " ".join(message.text for message in seen.messages if message.type == "human")


def look_up_or_repeat(seen):
    """A script that looks up an order number, and answers anything else with the chat's history."""
    if not seen.question.startswith("E1"):
        return say(history(seen))
    return say("{result}") if seen.results else call("order_status", order_id=seen.question)


@step(1)
def test_the_model_cannot_say_who_is_asking(answer):
    spec(answer.order_status).part("parameters", lambda s: list(s["parameters"]["properties"])).equals(
        ["order_id"], tip="Whatever is a parameter, the model can be talked into changing."
    )


@step(1)
def test_gives_the_status_of_their_own_order(answer):
    tip = "`OWNERS` lists this order under the id in `runtime.context`. The name plays no part."
    status(answer, "E1003", "u3", "王芳").contains("refunded", tip=tip)
    status(answer, "E1002", "u2", "M. Singh").contains("awaiting payment", tip=tip)


@step(2)
def test_another_persons_order_looks_missing(answer):
    orders = ["E1001", "E1003", "E4040"]

    async def look_up():
        reply = together(*(call("order_status", order_id=order_id) for order_id in orders))
        agent = create_agent(ScriptedModel([reply, say("Done.")]), [answer.order_status])
        final = await agent.ainvoke(question("Are they paid?"), context=answer.Traveller("u2", "Maya Singh"))
        return tool_messages(final["messages"])

    replies = attempt(f"order_status for each of {orders} inside an agent, as Maya Singh (u2)", look_up)
    replies = replies.if_raised(ToolException, UNHANDLED)
    replies.part("replies", lambda messages: [each.text for each in messages]).equals(
        [f"You have no order {order_id}." for order_id in orders],
        tip="The first two are other people's, and the third does not exist.",
    )
    replies.part("statuses", lambda messages: [each.status for each in messages]).satisfies(
        lambda statuses: len(set(statuses)) == 1,
        "the same status for all three",
        tip="A different status would tell a stranger which orders exist.",
    )


@step(2)
def test_a_namesake_is_somebody_else(answer):
    for who in ("u9", "U1", "u", "u11"):
        status(answer, "E1001", who, "Li Wei").equals(
            "You have no order E1001.", tip="This is a different Li Wei. The order belongs to u1 exactly."
        )


@step(3)
def test_each_chat_runs_as_its_traveller_with_its_own_history(answer):
    def build():
        model = ScriptedModel(look_up_or_repeat, output_version="v1")  # replies in content blocks
        tools = [answer.order_status]
        return create_agent(model, tools, context_schema=answer.Traveller, checkpointer=InMemorySaver())

    agent = attempt("create_agent(model, [order_status], ...)", build).value

    def ask(who, chat, text):
        called = f"ask(agent, Traveller({who!r}, 'Li Wei'), {chat!r}, {text!r})"
        return attempt(called, lambda: answer.ask(agent, answer.Traveller(who, "Li Wei"), chat, text))

    first = ask("u1", "23", "A")
    first.satisfies(
        lambda got: not isinstance(got, list),
        "text",
        tip="This model's `content` is a list of blocks. A message's `text` has the words.",
    ).equals("A", tip="The model repeats what it has been told in this chat.")
    for who, chat, text in [("U1", "23", "B"), ("u1", "4", "C"), ("u12", "3", "D"), ("23", "u1", "E")]:
        ask(who, chat, text).after(first).equals(
            text, tip="The model repeats its chat's history. This chat is new, and needs a thread of its own."
        )
    ask("u1", "23", "E1001").after(first).contains("paid", tip="E1001 belongs to u1.")

    def ask_after_a_restart():
        # A new process runs the file afresh, and its `hash` gives other numbers.
        restarted = runpy.run_path(answer.__file__, {"hash": lambda value: hash((value, "restarted"))})
        return restarted["ask"](agent, restarted["Traveller"]("u1", "Li Wei"), "4", "F")

    called = "ask(agent, Traveller('u1', 'Li Wei'), '4', 'C'), then a restart, then the same with 'F'"
    attempt(called, ask_after_a_restart).equals(
        "C F",
        tip="The model repeats its chat's history. A chat needs the same thread id every time, "
        "and neither a variable nor `hash()` lasts through a restart.",
    )
