from langchain.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from toolcourse.kit.checks import spec, step, with_runtime

LOOKUP = [
    AIMessage("Let me look.", tool_calls=[{"name": "order", "args": {}, "id": "old"}]),
    ToolMessage("paid", tool_call_id="old"),
]
# Inside an agent, the state always ends with the reply that asked for the call.
HANDING_OVER = AIMessage("", tool_calls=[{"name": "hand_over", "args": {}, "id": "call_1"}])


def note_for(answer, messages, **keys):
    shown = {"messages": [f"{message.type}: {message.content}" for message in messages], **keys}
    state = {"messages": [*messages, HANDING_OVER], **keys}
    outcome = with_runtime(answer.hand_over, {"reason": "is lost"}, f"with the state {shown}", state=state)
    return outcome.part("lines", str.splitlines)


def between_reason_and_order(lines):
    return [line for line in lines[1:] if not line.startswith("Order:")]


@step(1)
def test_the_model_supplies_only_the_reason(answer):
    spec(answer.hand_over).part("parameters", lambda s: list(s["parameters"]["properties"])).equals(
        ["reason"], tip="The model is shown every parameter except one of type `ToolRuntime`."
    )
    note = note_for(answer, [HumanMessage("Help.")], order_id="E7")
    note.part("first line", lambda lines: lines[0]).equals("Reason: is lost")


@step(2)
def test_quotes_only_the_traveller(answer):
    messages = [
        SystemMessage("Be brief."),
        HumanMessage("Where is my order?"),
        *LOOKUP,
        AIMessage("It is paid."),
        HumanMessage("我要退票"),
    ]
    note_for(answer, messages, order_id="E7").part("quotes", between_reason_and_order).equals(
        ["> Where is my order?", "> 我要退票"],
        tip="The state has everyone's messages, oldest first. Two of these are the traveller's.",
    )


@step(2)
def test_quotes_the_last_three(answer):
    messages = [each for word in "ABDDC" for each in (HumanMessage(word), AIMessage("Sorry?"))]
    note_for(answer, messages, order_id="E7").part("quotes", between_reason_and_order).equals(
        ["> D", "> D", "> C"], tip="Pick out the traveller's messages first, and then take the last three."
    )


@step(2)
def test_quotes_the_words_of_a_message_with_a_picture(answer):
    blocks = [{"type": "image", "url": "ticket.png"}, {"type": "text", "text": "Is this valid?"}]
    note_for(answer, [HumanMessage(blocks)], order_id="E7").part("quotes", between_reason_and_order).equals(
        ["> Is this valid?"], tip="This message's `content` is a list of blocks. Its `text` has the words."
    )


@step(3)
def test_names_the_order(answer):
    note = note_for(answer, [HumanMessage("Or was it E1001?")], order_id="E1003")
    note.part("last line", lambda lines: lines[-1]).equals(
        "Order: E1003", tip="The order is in `runtime.state`, beside the messages."
    )


@step(3)
def test_manages_without_an_order(answer):
    tip = "A key is missing from the state until something writes to it."
    note = note_for(answer, [HumanMessage("Or was it E1001?")]).if_raised(KeyError, tip, saying="order_id")
    note.part("last line", lambda lines: lines[-1]).equals("Order: none", tip="This state has no `order_id`.")
