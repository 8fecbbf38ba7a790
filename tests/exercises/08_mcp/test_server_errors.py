import re

from toolcourse.kit.checks import attempt, step
from toolcourse.kit.checks.mcp import call_server

SECRET = "postgres://clerk:made-up-password@db7 hung up"
PARTS_OF_SECRET = ["postgres", "made-up-password", "db7", "hung up"]
SEATS_LEFT = {"G36": 7, "G87": 12}
ERRORS = {
    "G1": ConnectionRefusedError,
    "G2": ConnectionError,
    "G3": TimeoutError,
    "G4": PermissionError,
    "G5": ValueError,
    "G6": RuntimeError,
}


def serving(answer):
    """A server whose backend fails in another way for each train, and the requests that the backend gets."""
    requests = []

    def backend(train, seats):
        requests.append(f"{train} x{seats}")
        if train in SEATS_LEFT:
            raise answer.SoldOut(SEATS_LEFT[train])
        if train in ERRORS:
            raise ERRORS[train](SECRET)
        return f"已预订 {train} x{seats}"

    return attempt("make_server(backend)", lambda: answer.make_server(backend)).value, requests


def failure(server, train, name="reserve"):
    """The text of the error result that a call for this train must get."""
    raised = ERRORS[train].__name__ if train in ERRORS else f"SoldOut({SEATS_LEFT[train]})"
    outcome = call_server(server, name, train=train, seats=50)
    outcome.part(f"the result after {raised}", lambda message: message).satisfies(
        lambda message: message.status == "error",
        "status 'error'",
        tip="Whatever a tool returns is a success. A failure has to be raised.",
    )
    return outcome.part(f"the text after {raised}", lambda message: message.text)


@step(1)
def test_still_confirms_each_reservation(answer):
    server, requests = serving(answer)
    first, second = (call_server(server, "reserve", train="G90", seats=2) for _ in range(2))
    first.part("result", lambda message: (message.status, message.text)).equals(
        ("success", "已预订 G90 x2"), tip="Return what the backend returns."
    )
    second.after(first).part("requests to the backend", lambda _: requests).equals(
        ["G90 x2", "G90 x2"], tip="Each call is one reservation, even if another was for the same seats."
    )


@step(1)
def test_says_how_many_seats_are_left(answer):
    server, _ = serving(answer)
    tip = "Raise `ToolError`, with the train and the exception's `seats_left`."
    for train, left in SEATS_LEFT.items():
        failure(server, train).contains(train, tip=tip).satisfies(
            lambda text, left=left: str(left) in re.findall(r"\d+", text), f"the number {left} in it", tip
        )


@step(2)
def test_a_lost_connection_is_worth_another_try(answer):
    server, _ = serving(answer)
    for train in ("G1", "G2"):
        text = failure(server, train)
        text.lacks(*PARTS_OF_SECRET, tip="Those words are the exception's. Raise `ToolError` in your own.")
        text.contains("try again", tip="Tell the model what it can do, in the words of a `ToolError`.")


@step(2)
def test_a_timeout_is_not(answer):
    server, requests = serving(answer)
    text = failure(server, "G3")
    text.lacks(*PARTS_OF_SECRET, tip="Those words are the exception's. Raise `ToolError` in your own.")
    text.contains("check the order", tip="The call may have gone through. Say how to find out.")
    text.lacks("try again", tip="A second try could reserve the seats twice.")
    text.part("requests to the backend", lambda _: requests).equals(
        ["G3 x50"], tip="The request that timed out may have gone through, so another could reserve twice."
    )


@step(3)
def test_masks_anything_else(answer):
    server, _ = serving(answer)
    tip = "Catch only the three errors that you expect, and let the server mask the rest."
    for train in ("G4", "G5", "G6"):
        failure(server, train).lacks(*PARTS_OF_SECRET, "try again", "check the order", tip=tip)


@step(3)
def test_masks_a_tool_that_is_added_later(answer):
    server, _ = serving(answer)

    def add_a_tool():
        @server.tool
        def release(train: str, seats: int) -> str:
            raise ERRORS[train](SECRET)

    attempt("adding the tool release to the server", add_a_tool).equals(None)
    failure(server, "G5", "release").lacks(
        *PARTS_OF_SECRET, tip="This tool was added afterwards. Which setting guards the whole server?"
    )
