from toolcourse.kit import call, together
from toolcourse.kit.checks import agent_run, attempt, run, step


def seats_after(answer, *steps, **state):
    outcome = agent_run([answer.hold, answer.release], *steps, state=state, state_schema=answer.SeatState)
    return outcome.part("seats", lambda final: final["seats"])


def hold(train, count):
    return call("hold", train=train, count=count)


@step(1)
def test_adds_the_change(answer):
    tip = "A train may be in either dict, or in both."
    run(answer.merge_seats, {"G87": 1, "G90": 4}, {"G90": 2, "G36": 1}).equals(
        {"G87": 1, "G90": 6, "G36": 1}, tip=tip
    )
    run(answer.merge_seats, {}, {"G36": 3}).equals({"G36": 3}, tip=tip)


@step(1)
def test_leaves_out_trains_with_no_seats(answer):
    run(
        answer.merge_seats, {"G87": 2, "G90": 1, "G36": 5}, {"G87": -2, "G90": -3, "G36": -1, "G2": 0}
    ).equals({"G36": 4}, tip="Add first, then keep only the totals above zero.")


@step(1)
def test_alters_neither_dict(answer):
    current, change = {"G87": 1}, {"G87": 2, "G90": 0}
    attempt(f"merge_seats({current}, {change})", lambda: answer.merge_seats(current, change)).part(
        "the two dicts afterwards", lambda _: [current, change]
    ).equals(
        [{"G87": 1}, {"G87": 2, "G90": 0}],
        tip="An earlier snapshot of the state may still be using `current`.",
    )


@step(2)
def test_every_hold_counts_once(answer):
    seats_after(answer, together(hold("G87", 2), hold("G90", 2), hold("G87", 1)), hold("G90", 3)).equals(
        {"G87": 3, "G90": 5}, tip="Attach the reducer with `Annotated`, and have `hold` send only its change."
    )


@step(3)
def test_a_release_disturbs_nothing_else(answer):
    steps = together(call("release", train="G87"), hold("G36", 1))
    seats_after(answer, steps, seats={"G87": 3, "G90": 2}).equals(
        {"G90": 2, "G36": 1},
        tip="Every update goes through the reducer. Which number brings a train to zero?",
    )


@step(3)
def test_releasing_nothing_changes_nothing(answer):
    seats_after(answer, together(hold("G2", 2), call("release", train="G2")), seats={"G90": 2}).equals(
        {"G90": 2, "G2": 2}, tip="`release` sees the state from before the reply, when G2 had no seats held."
    )
