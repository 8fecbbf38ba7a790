from itertools import count

from langchain.messages import AIMessage, HumanMessage, ToolMessage

from toolcourse.kit import call
from toolcourse.kit.checks import agent_run, results, run, step

ASKED = HumanMessage("Book.")
call_numbers = count(1)


def exchange(*contents, name="book", saying=""):
    """A reply with a call for each of these results, followed by the results."""
    answers = [ToolMessage(each, tool_call_id=f"call_{next(call_numbers)}", name=name) for each in contents]
    calls = [{"name": name, "args": {}, "id": each.tool_call_id} for each in answers]
    return [AIMessage(saying, tool_calls=calls), *answers]


def blocks(*texts):
    return [{"type": "text", "text": text} for text in texts]


def shown(answer, *messages):
    return run(answer.final_text, {"messages": [ASKED, *messages]})


@step(1)
def test_books_the_train_that_it_found(answer):
    find = call("find_train", origin="Shanghai", destination="Hangzhou")
    book = call("book", train="G7311", passenger="王芳")
    outcome = agent_run([answer.find_train, answer.book], find, book).part("tool results", results)
    outcome.satisfies(
        lambda got: len(got) == 2, "a result from each tool", "What ended the run before `book` got its turn?"
    ).equals(["G7311", "Booked G7311 for 王芳."])


@step(2)
def test_the_confirmation_is_the_last_word(answer):
    outcome = agent_run([answer.book], call("book", train="G2", passenger="Li Wei"))
    outcome.part("last message", lambda state: state["messages"][-1]).satisfies(
        lambda message: message.type == "tool",
        "the result of `book`",
        tip="The result went back to the model. Which setting ends the run instead?",
    ).part("text", lambda message: message.text).equals("Booked G2 for Li Wei.")


@step(3)
def test_shows_all_of_the_last_results(answer):
    for texts in (["A", "B"], ["Z", "X", "Y"], ["A"], ["A", "A"]):
        shown(answer, *exchange(*texts)).equals(
            "\n".join(texts), tip="The run ends with one tool message for each call. Show each, in order."
        )
    shown(answer, *exchange("A", "B", name="refund", saying="One moment.")).equals(
        "A\nB", tip="This run ended on results, of a tool named refund. The reply's words are no answer."
    )
    reply, booked, failed = exchange("A", "Sold out.")
    failed.status = "error"
    shown(answer, reply, booked, failed).equals("A\nSold out.", tip="One of these results is an error.")


@step(3)
def test_leaves_out_earlier_messages(answer):
    earlier = [*exchange("G1"), AIMessage("Booked."), ASKED, *exchange("G2"), *exchange("A", "B")]
    shown(answer, *earlier).equals("A\nB", tip="Only the last two results answer the last reply.")
    shown(answer, *earlier, AIMessage("Sold out.")).equals("Sold out.", tip="This run ends with an answer.")
    shown(answer, AIMessage("Where to?")).equals("Where to?")


@step(3)
def test_content_can_be_a_list(answer):
    tip = "Here `content` is a list of blocks. A message's `text` is always a string."
    for messages, expected in [
        ([AIMessage(blocks("Sold ", "out."))], "Sold out."),
        (exchange(blocks("A"), "B"), "A\nB"),
    ]:
        shown(answer, *messages).if_raised(TypeError, tip, saying="list found").equals(expected, tip=tip)


@step(3)
def test_leaves_the_result_as_it_was(answer):
    result = {"messages": [ASKED, *exchange("A", "B")]}
    run(answer.final_text, result).part(
        "texts afterwards", lambda _: [message.text for message in result["messages"]]
    ).equals(["Book.", "", "A", "B"], tip="The caller still needs the conversation, in its order.")
