from langchain.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.documents import Document

from toolcourse.kit.checks import attempt, step


def rule(number, text="A rule."):
    return Document(text, metadata={"number": number})


def exchange(artifact, name="search_rules", text="Some rules.", status="success", remark=""):
    asks = AIMessage(remark, tool_calls=[{"name": name, "args": {}, "id": "1"}])
    return [asks, ToolMessage(text, name=name, tool_call_id="1", artifact=artifact, status=status)]


def search(*numbers, **options):
    return exchange([rule(number) for number in numbers], **options)


def judged(answer, story, earlier, content):
    messages = [HumanMessage("What does [R77] say?"), *earlier, AIMessage(content)]
    return attempt(
        f"sources_of, when {story} and the answer is {content!r}", lambda: answer.sources_of(messages)
    )


def expect_sources(outcome, numbers, tip):
    sources = outcome.part("the numbers of the sources", lambda pair: [d.metadata["number"] for d in pair[0]])
    sources.equals(numbers, tip)


def expect_unsupported(outcome, numbers, tip):
    outcome.part("unsupported", lambda pair: list(pair[1])).equals(numbers, tip)


@step(1)
def test_sources_follow_the_answer(answer):
    searches = [*search("R1", "R3", "R12"), *search("R3", "R5", "R2", remark="Perhaps [R2] applies.")]
    story = "two searches found R1, R3, R12 and R3, R5, R2"
    blocks = [{"type": "text", "text": "不行[R3]。"}, {"type": "text", "text": "See [R1]."}]
    for content, numbers, tip in [
        ("A fee [R5]. Kept [R12][R3], as I said [R5].", ["R5", "R12", "R3"], "Go by the answer's own order."),
        ("Take bus R1, or [R2D2], or [the R5 bus].", [], "A citation is alone in its square brackets."),
        (blocks, ["R3", "R1"], "An answer's `content` can be a list of blocks. Its `text` is a string."),
    ]:
        outcome = judged(answer, story, searches, content).if_raised(TypeError, tip, saying="expected string")
        expect_sources(outcome, numbers, tip)


@step(2)
def test_citations_of_nothing_are_reported(answer):
    content = "Free [R9], small [R1], kept [R12], free [R9], late [R120]. [Note] Take the R4 bus."
    outcome = judged(answer, "a search found R12 and R6", search("R12", "R6"), content)
    expect_unsupported(outcome, ["R9", "R1", "R120"], "R1 and R120 are not R12. Report each number once.")
    outcome = judged(answer, "there was no search", [], "No pets [R3].")
    expect_unsupported(outcome, ["R3"], "With no search, nothing supports a citation.")
    outcome = judged(answer, "a search found R3", search("R3"), "No pets [R3].")
    expect_unsupported(outcome, [], "R3 was found, and only the last message is the answer.")


@step(3)
def test_only_this_turns_searches_count(answer):
    earlier_turn = [
        *exchange([rule("R1"), rule("R2", "Old.")]),
        AIMessage("Yes [R1]."),
        HumanMessage("And now?"),
    ]
    this_turn = [
        *exchange([rule("R2", "New.")], text="[R2] New. See also [R6]."),
        *search("R4", name="search_rules_forum", text="[R4] Anything goes."),
    ]
    story = "an earlier turn found R1 and R2, this one R2 again (whose text mentions R6), another tool R4,"
    outcome = judged(answer, story, [*earlier_turn, *this_turn], "[R1] [R2] [R4] [R6] [R77]")
    tip = "Read only the artifacts of results named `search_rules` after the last human message."
    expect_unsupported(outcome, ["R1", "R4", "R6", "R77"], tip)
    outcome.part("the sources' texts", lambda pair: [d.page_content for d in pair[0]]).equals(["New."], tip)


@step(3)
def test_a_failed_search_found_nothing(answer):
    searches = [*search("R3"), *exchange(None, text="The index is down.", status="error"), *search("R5")]
    outcome = judged(answer, "searches found R3, failed, and found R5,", searches, "[R3] [R5]")
    outcome = outcome.if_raised(TypeError, "A failed search has `None` as its artifact.", saying="NoneType")
    expect_sources(outcome, ["R3", "R5"], "A failed search takes nothing away from the others.")
