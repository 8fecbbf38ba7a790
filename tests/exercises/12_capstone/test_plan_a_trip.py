from toolcourse.kit import call, rail, together
from toolcourse.kit.checks import agent_run, attempt, results, step

TRAINS = {train["number"]: train for train in rail.TRAINS}


def train(number, stations, departs, arrives, fare=100, seats=5):
    origin, destination = stations
    return rail.Train(
        number=number,
        origin=origin,
        destination=destination,
        departs=departs,
        arrives=arrives,
        fare=fare,
        seats=seats,
    )


def route(answer, *timetable, to="C"):
    listed = "; ".join(rail.describe(each) + ("" if each["seats"] else ", sold out") for each in timetable)
    outcome = attempt(
        f"best_route from A to {to}, among {listed}", lambda: answer.best_route(list(timetable), "A", to)
    )
    return outcome.part("trains", lambda found: [each["number"] for each in found])


def planning(answer, *steps, **state):
    return agent_run(
        [answer.plan_trip, answer.price_trip], *steps, state=state, state_schema=answer.TripState
    )


def plan(origin, destination):
    return call("plan_trip", origin=origin, destination=destination)


FIRST_LEG = train("K1", "AB", "08:00", "09:50")


@step(1)
def test_takes_the_earliest_arrival(answer):
    slow, onward = train("K2", "AC", "07:00", "12:00", fare=50), train("K3", "BC", "10:30", "11:00")
    route(answer, slow, onward, FIRST_LEG).equals(["K1", "K3"], tip="A change can beat a direct train.")
    route(answer, onward, FIRST_LEG, train("K4", "AC", "09:00", "10:55", fare=900)).equals(["K4"])


@step(1)
def test_a_change_needs_twenty_minutes_at_one_station(answer):
    tight, enough = train("K2", "BC", "10:09", "11:00"), train("K3", "BC", "10:10", "11:30")
    elsewhere = train("K4", "DC", "10:20", "10:40")
    route(answer, FIRST_LEG, tight, enough, elsewhere).equals(
        ["K1", "K3"], tip="19 minutes is too few, 20 is enough, and K4 leaves from another station."
    )
    route(answer, FIRST_LEG, train("K5", "BC", "06:00", "07:00")).equals([], tip="K5 has long gone.")


@step(1)
def test_every_train_needs_a_seat(answer):
    direct, onward = (
        train("K2", "AC", "07:00", "08:00", seats=0),
        train("K3", "BC", "11:00", "12:00", seats=0),
    )
    route(answer, FIRST_LEG, direct, onward).equals(
        [], tip="Leave out the sold-out trains before you search."
    )


@step(1)
def test_a_tie_goes_to_the_cheaper(answer):
    for fare, best in [(199, ["K2"]), (201, ["K1", "K3"])]:
        direct = train("K2", "AC", "07:00", "12:00", fare=fare)
        route(answer, direct, FIRST_LEG, train("K3", "BC", "11:00", "12:00")).equals(
            best, tip="Compare by arrival, and then by the sum of the fares."
        )


@step(1)
def test_no_route_leads_back_to_the_start(answer):
    route(answer, FIRST_LEG, train("K2", "BA", "11:00", "12:00"), to="A").equals(
        [], tip="The traveller is already there."
    )


@step(2)
def test_keeps_every_plan(answer):
    both = together(plan("Shanghai", "Nanjing"), plan("成都", "Beijing"))
    later = together(plan("Suzhou", "Chengdu"), plan("Nanjing", "Shanghai"), plan("杭州", "Hangzhou"))
    planned = planning(answer, both, later)
    names = ["D1902+G90", "G7005+G7214", "G7012"]
    planned.part("names in plans", lambda state: sorted(state["plans"])).equals(
        names, tip="Save only real routes. Parallel writes need a reducer: `operator.or_` merges two dicts."
    )
    planned.part("plans['G7012']", lambda state: state["plans"]["G7012"]).equals([TRAINS["G7012"]])
    planned.part("second and third results", lambda state: results(state)[1:3]).equals(
        [f"D1902+G90\n{rail.describe(TRAINS['D1902'])}\n{rail.describe(TRAINS['G90'])}", "No route."]
    )
    planned.part("last result", lambda state: results(state)[-1]).equals(
        "No route.", tip="There is no route from a station to itself."
    )


@step(3)
def test_prices_only_a_saved_plan(answer):
    plans = {"G2+G87": [TRAINS["G2"], TRAINS["G87"]]}
    prices = together(*(call("price_trip", plan=name, passengers=3) for name in ("G2+G87", "G2+G36")))
    priced = planning(answer, prices, plans=plans)
    priced.part("first result", lambda state: results(state)[0]).equals("3720 yuan")
    priced.part("second result", lambda state: results(state)[1]).contains(
        "plan_trip", tip="G2+G36 is not in the state, so nobody has checked it. Say which tool to call."
    )


@step(3)
def test_before_any_plan(answer):
    planning(answer, call("price_trip", plan="G1", passengers=1)).part("results", results).contains(
        "plan_trip"
    )
