from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import attempt, spec, step, with_runtime


def status(answer, order_id, who, name):
    traveller = answer.Traveller(who, name)
    return with_runtime(answer.order_status, {"order_id": order_id}, f"as {name} ({who})", context=traveller)


def agent_for(answer, script, tools):
    model = ScriptedModel(script)
    return create_agent(model, tools, context_schema=answer.Traveller, checkpointer=InMemorySaver())


@step(1)
def test_the_model_cannot_say_who_is_asking(answer):
    spec(answer.order_status).part("parameters", lambda s: list(s["parameters"]["properties"])).equals(
        ["order_id"], tip="Whatever is a parameter, the model can be talked into changing."
    )


@step(1)
def test_gives_the_status_of_their_own_order(answer):
    status(answer, "E1003", "u3", "王芳").contains("refunded", tip="The traveller is `runtime.context`.")
    status(answer, "E1002", "u2", "Maya Singh").contains("awaiting payment")


@step(2)
def test_another_persons_order_looks_missing(answer):
    tip = "A different reply would tell a stranger that the order exists."
    for order_id in ("E1001", "E1003", "E4040"):
        status(answer, order_id, "u2", "Maya Singh").equals(f"You have no order {order_id}.", tip=tip)


@step(2)
def test_a_namesake_is_somebody_else(answer):
    status(answer, "E1001", "u9", "Li Wei").equals(
        "You have no order E1001.", tip="This is a different Li Wei. Compare ids, using `OWNERS`."
    )


@step(3)
def test_runs_as_the_traveller(answer):
    agent = agent_for(
        answer, [call("order_status", order_id="E1003"), say("{result}")], [answer.order_status]
    )
    attempt(
        "ask(agent, Traveller('u3', '王芳'), 'chat-1', 'What about E1003?')",
        lambda: answer.ask(agent, answer.Traveller("u3", "王芳"), "chat-1", "What about E1003?"),
    ).contains("refunded", tip="The context has to be passed on every call to `invoke`.")


@step(3)
def test_each_chat_has_its_own_history(answer):
    def repeat(seen):
        return say(" ".join(message.text for message in seen.messages if message.type == "human"))

    agent = agent_for(answer, repeat, [])
    turns = [("u1", "23", "A"), ("u2", "23", "B"), ("u1", "4", "C"), ("u12", "3", "D"), ("u1", "23", "E")]
    attempt(
        f"ask, for travellers all called Li Wei, with (id, chat, text) = {turns}",
        lambda: [answer.ask(agent, answer.Traveller(who, "Li Wei"), chat, text) for who, chat, text in turns],
    ).part("the history that the model saw each time", list).equals(
        ["A", "B", "C", "D", "A E"],
        tip="Build the thread id from the traveller's id and the chat, with a separator between them.",
    )
