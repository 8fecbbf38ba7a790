from toolcourse.kit.checks import run, step
from toolcourse.kit.checks.mcp import call_server

SECRET = "postgres://seats:made-up-password@db"


def server_that_meets(answer, error):
    def backend(train, seats):
        raise error

    return run(answer.make_server, backend).value


def failure(server, error, name="reserve", train="G2"):
    outcome = call_server(server, name, train=train, seats=50)
    label = f"the result after a {type(error).__name__}"
    return outcome.part(label, lambda message: message).satisfies(
        lambda message: message.status == "error",
        "status 'error'",
        tip="Whatever a tool returns is a success. A failure has to be raised.",
    )


def reserve(answer, error, train="G2"):
    return failure(server_that_meets(answer, error), error, train=train)


@step(1)
def test_still_confirms_a_reservation(answer):
    server = run(answer.make_server, lambda train, seats: f"已预订 {train} x{seats}").value
    call_server(server, "reserve", train="G90", seats=2).part("result", lambda m: (m.status, m.text)).equals(
        ("success", "已预订 G90 x2"), tip="Return what the backend returns."
    )


@step(1)
def test_says_how_many_seats_are_left(answer):
    for train, left in [("G36", 7), ("G87", 12)]:
        reserve(answer, answer.SoldOut(left), train).contains(
            train, str(left), tip="Raise `ToolError`, with the train and the exception's `seats_left`."
        )


@step(2)
def test_a_lost_connection_is_worth_another_try(answer):
    outcome = reserve(answer, ConnectionRefusedError(SECRET))
    outcome.lacks("made-up-password", tip="A `ToolError` is never masked, so write its words yourself.")
    outcome.contains("try again", tip="Tell the model what it can do about it.")


@step(2)
def test_a_timeout_is_not(answer):
    outcome = reserve(answer, TimeoutError(SECRET))
    outcome.contains("check the order", tip="The call may have gone through. Say how to find out.")
    outcome.lacks("made-up-password", "try again", tip="A second try could reserve the seats twice.")


@step(3)
def test_masks_anything_else(answer):
    tip = "Catch only what you expect, and let the server mask the rest."
    reserve(answer, PermissionError(SECRET)).lacks(
        "made-up-password", "try again", "check the order", tip=tip
    )


@step(3)
def test_masks_a_tool_that_is_added_later(answer):
    error = ValueError(SECRET)
    server = server_that_meets(answer, error)

    @server.tool
    def release(train: str, seats: int) -> str:
        raise error

    failure(server, error, "release").lacks(
        "made-up-password", tip="An `except` guards one tool. Which setting guards the whole server?"
    )
