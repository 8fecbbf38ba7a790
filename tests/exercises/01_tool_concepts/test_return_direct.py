from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage

from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import attempt, question, run, step, tool_messages


def converse(answer, script, what_it_does):
    def messages():
        agent = create_agent(ScriptedModel(script), [answer.find_train, answer.book])
        return agent.invoke(question("Book me a seat."))["messages"]

    return attempt(f"an agent whose model {what_it_does}", messages)


def exchange(*results):
    """A reply with a call for each of these results, followed by the results."""
    calls = [{"name": "book", "args": {}, "id": text} for text in results]
    return [AIMessage("", tool_calls=calls), *(ToolMessage(text, tool_call_id=text) for text in results)]


@step(1)
def test_books_the_train_that_it_found(answer):
    script = [
        call("find_train", origin="Shanghai", destination="Hangzhou"),
        lambda seen: call("book", train=seen.results[-1], passenger="王芳"),
        say("All done."),
    ]
    converse(answer, script, "finds a train and then books it").part(
        "tool results", lambda messages: [m.text for m in tool_messages(messages)]
    ).equals(["G7311", "Booked G7311 for 王芳."], tip="What ended the run before `book` got its turn?")


@step(2)
def test_the_confirmation_is_the_last_word(answer):
    script = [call("book", train="G2", passenger="Li Wei"), say("You are on the G3, I think.")]
    converse(answer, script, "books and would then retell it").part("last text", lambda m: m[-1].text).equals(
        "Booked G2 for Li Wei.", tip="The result went back to the model. Which setting ends the run instead?"
    )


@step(3)
def test_shows_all_of_the_last_results(answer):
    for results in (["A", "B"], ["Z", "Y", "X"], ["A"]):
        run(answer.final_text, {"messages": [HumanMessage("Book."), *exchange(*results)]}).equals(
            "\n".join(results), tip="Parallel calls end the run with several tool messages. Keep their order."
        )


@step(3)
def test_leaves_out_earlier_results(answer):
    messages = [HumanMessage("Book."), *exchange("G1"), *exchange("A", "B")]
    tip = "Earlier results were meant for the model. Take only those at the very end."
    run(answer.final_text, {"messages": messages}).equals("A\nB", tip=tip)
    run(answer.final_text, {"messages": [*messages, AIMessage("Sold out.")]}).equals("Sold out.", tip=tip)
