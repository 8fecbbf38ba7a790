from toolcourse.kit import call, together
from toolcourse.kit.checks import agent_run, attempt, run, step


def seats_after(answer, *steps, **state):
    outcome = agent_run([answer.hold, answer.release], *steps, state=state, state_schema=answer.SeatState)
    return outcome.part("seats", lambda final: dict(final["seats"]))


def hold(train, count):
    return call("hold", train=train, count=count)


def release(train):
    return call("release", train=train)


def merged(answer, current, change):
    return run(answer.merge_seats, current, change).part("", dict)


@step(1)
def test_adds_the_change(answer):
    tip = "A train may be in either dict, or in both."
    merged(answer, {"G87": 1, "G90": 4}, {"G90": 2, "G36": 1}).equals({"G87": 1, "G90": 6, "G36": 1}, tip=tip)
    merged(answer, {}, {"G36": 3}).equals({"G36": 3}, tip=tip)


@step(1)
def test_leaves_out_trains_with_no_seats(answer):
    tip = "Add first, then keep only the totals above zero."
    change = {"G87": -2, "G90": -3, "G36": -1, "G2": 0}
    merged(answer, {"G87": 2, "G90": 1, "G36": 5}, change).equals({"G36": 4}, tip=tip)
    merged(answer, {}, {"G87": -1, "G2": 0}).equals({}, tip=tip)


@step(1)
def test_alters_neither_dict(answer):
    def merge():
        current, change = {"G87": 1}, {"G87": 2, "G90": 0}
        answer.merge_seats(current, change)
        return [current, change]

    outcome = attempt("merge_seats({'G87': 1}, {'G87': 2, 'G90': 0})", merge)
    outcome.part("the two dicts afterwards", list).equals(
        [{"G87": 1}, {"G87": 2, "G90": 0}], tip="An earlier snapshot of the state may still be using them."
    )


@step(1)
def test_returns_a_new_dict_when_one_is_empty(answer):
    def merge():
        seats = {"G87": 1}
        return [answer.merge_seats(seats, {}) is seats, answer.merge_seats({}, seats) is seats]

    outcome = attempt("merge_seats(seats, {}), then merge_seats({}, seats)", merge)
    outcome.part("which results are `seats` itself", list).equals(
        [False, False], tip="Return a new dict even when there is nothing to add."
    )


@step(2)
def test_every_hold_counts_once(answer):
    first_reply = together(hold("G87", 2), hold("G90", 2), hold("G87", 2))
    seats_after(answer, first_reply, hold("G90", 3)).equals(
        {"G87": 4, "G90": 5}, tip="Each update goes through `merge_seats`, so `hold` sends only its change."
    )


@step(3)
def test_a_release_disturbs_nothing_else(answer):
    reply = together(release("G15"), release("G7"), hold("G2", 2), release("G2"))
    seats_after(answer, reply, seats={"G15": 3, "G1": 2, "G7502": 4}).equals(
        {"G1": 2, "G7502": 4, "G2": 2},
        tip="Every update goes through the reducer. `release` sees the state from before the reply, "
        "when G15 had three seats held, and G7 and G2 had none.",
    )
