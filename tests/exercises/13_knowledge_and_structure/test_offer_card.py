from toolcourse.kit import ScriptedModel, call, rogue_call, say
from toolcourse.kit.checks import attempt, calls_in, step

QUESTION = "北京 to Shanghai, please."
SEARCH = call("find_trains", origin="Beijing", destination="Shanghai")


class Heedless(ScriptedModel):
    """Like the lesson's real model, it may answer in words although a call is required."""

    def bind_tools(self, tools, *, tool_choice=None, **options):
        return super().bind_tools(tools, **options)


def offer(train, fare):
    return rogue_call("Offer", train=train, fare=fare)


def card(answer, *replies):
    """The model gives these replies, repeats the last six times, and then gives up."""

    def observe():
        model = Heedless([*replies, *[replies[-1]] * 6, say("I give up.")])
        got = answer.get_card(model, QUESTION)
        return {
            "card": (type(got).__name__, got.model_dump()) if hasattr(got, "model_dump") else got,
            "requests": len(model.requests),
            "question": model.requests[0].question if model.requests else "",
            "told": model.requests[-1].results if model.requests else [],
        }

    return attempt(f"get_card, with a model that gives {calls_in(replies) or 'no call'}", observe)


def expect_card(outcome, expected, tip):
    outcome.part("card", lambda seen: seen["card"]).equals(expected, tip)


def offered(train, fare):
    return ("Offer", {"train": train, "fare": fare})


@step(1)
def test_returns_either_kind_of_answer(answer):
    outcome = card(answer, SEARCH, offer("G1", 662))
    expect_card(outcome, offered("G1", 662), 'The object is under "structured_response" in the result.')
    outcome.part("the question that the model got", lambda seen: seen["question"]).contains(QUESTION)
    outcome.part("what the model was told", lambda seen: seen["told"]).contains("07:00")
    outcome = card(answer, rogue_call("NoOffer", reason="No train fits."))
    expect_card(
        outcome, ("NoOffer", {"reason": "No train fits."}), "The model needs both classes to choose from."
    )


@step(2)
def test_a_train_that_cannot_be_booked_goes_back(answer):
    outcome = card(answer, offer("G750", 73), offer("G15", 626), offer("D3125", 56))
    tip = "There is no G750, and G15 has no seats. D3125 has three."
    expect_card(outcome, offered("D3125", 56), tip)


@step(2)
def test_a_wrong_fare_goes_back_with_the_right_one(answer):
    outcome = card(answer, offer("G36", 662), offer("G87", 579), offer("G7604", 118))
    expect_card(
        outcome, offered("G7604", 118), "The first fare is too low for its train, and the second too high."
    )
    outcome.part("what the model was told", lambda seen: seen["told"]).contains(
        "674", "578", tip="A model can correct a fare only if the error says what it should be."
    )


@step(3)
def test_the_fourth_request_is_the_last(answer):
    unreadable = offer("G1", "cheap")
    for replies in [[unreadable], [SEARCH]]:
        outcome = card(answer, *replies).if_raised(
            KeyError, "A run that was cut short may have no such key.", saying="structured_response"
        )
        outcome.part("requests", lambda seen: seen["requests"]).equals(
            4, "A search and a rejected answer each cost a request."
        )
        expect_card(outcome, None, "The model never gave a valid answer.")
    outcome = card(answer, SEARCH, unreadable, unreadable, offer("G2", 662))
    expect_card(outcome, offered("G2", 662), "The fourth reply is in time, whatever earlier calls used up.")


@step(3)
def test_an_answer_in_words_is_no_card(answer):
    outcome = card(answer, say("Take the G1."))
    outcome.part("requests", lambda seen: seen["requests"]).satisfies(lambda count: count <= 4, "at most 4")
    expect_card(outcome, None, "This model only ever answers in words.")
