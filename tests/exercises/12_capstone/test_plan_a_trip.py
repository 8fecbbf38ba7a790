from langchain.tools import ToolException
from langgraph.errors import InvalidUpdateError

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
    ).if_raised(ToolException, "Raising is half of it. What does a tool do with one by default?")


def plan(origin, destination):
    return call("plan_trip", origin=origin, destination=destination)


def price(name, passengers):
    return call("price_trip", plan=name, passengers=passengers)


FIRST_LEG = train("K1", "AB", "08:00", "09:50")


@step(1)
def test_takes_the_earliest_arrival(answer):
    slow, onward = train("K2", "AC", "07:00", "12:00", fare=50), train("K3", "BC", "10:30", "11:00")
    route(answer, slow, onward, FIRST_LEG).equals(
        ["K1", "K3"], tip="Only the arrival counts, with or without a change."
    )
    route(answer, onward, FIRST_LEG, train("K4", "AC", "09:00", "10:55", fare=900)).equals(["K4"])
    route(answer, train("K5", "AC", "12:00", "12:30"), slow).equals(
        ["K2"], tip="K5 takes less time, and K2 arrives first."
    )


@step(1)
def test_tries_every_pair_of_trains(answer):
    stopping, express = train("K2", "BC", "10:20", "14:00"), train("K3", "BC", "11:00", "12:30")
    route(answer, FIRST_LEG, stopping, express).equals(["K1", "K3"], tip="K3 leaves later, and overtakes K2.")
    by_d = train("K4", "AD", "09:00", "10:30"), train("K5", "DC", "11:00", "12:00")
    route(answer, FIRST_LEG, express, *by_d).equals(["K4", "K5"], tip="There are two places to change.")


@step(1)
def test_one_change_at_most(answer):
    route(answer, FIRST_LEG, train("K2", "BD", "10:30", "11:00"), train("K3", "DC", "11:30", "12:00")).equals(
        [], tip="This journey needs two changes."
    )
    route(answer, train("K2", "CA", "07:00", "08:00"), train("K3", "BC", "11:00", "12:00")).equals(
        [], tip="No train leaves A."
    )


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
    full, last_seat = (
        train("K4", "AB", "08:00", "09:00", seats=0),
        train("K5", "AC", "09:00", "15:00", seats=1),
    )
    route(answer, full, train("K6", "BC", "10:00", "11:00"), last_seat).equals(
        ["K5"], tip="K4 is sold out, and K5 has one seat."
    )


@step(1)
def test_a_tie_goes_to_the_cheaper(answer):
    for fare, best in [(199, ["K2"]), (201, ["K1", "K3"])]:
        direct = train("K2", "AC", "07:00", "12:00", fare=fare)
        route(answer, direct, FIRST_LEG, train("K3", "BC", "11:00", "12:00")).equals(
            best, tip="Compare by arrival, and then by the sum of the fares."
        )
    dearer, cheaper = (
        train("K2", "AB", "07:00", "08:00", fare=150),
        train("K3", "AB", "07:30", "09:00", fare=60),
    )
    route(answer, dearer, cheaper, FIRST_LEG, train("K4", "BC", "11:00", "12:00")).equals(
        ["K3", "K4"], tip="All three catch K4, and K3 is the cheapest."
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
    planned = planning(answer, both, later).if_raised(
        InvalidUpdateError, "Parallel writes need a reducer: `operator.or_` merges two dicts.", saying="plans"
    )
    planned.part("names in plans", lambda state: sorted(state["plans"])).equals(
        ["D1902+G90", "G7005+G7214", "G7012"], tip="Three of these journeys have a route. Keep each of those."
    )
    planned.part("plans['D1902+G90']", lambda state: list(state["plans"]["D1902+G90"])).equals(
        [TRAINS["D1902"], TRAINS["G90"]], tip="Save the route as `best_route` gives it."
    )
    planned.part("first three results", lambda state: results(state)[:3]).equals(
        [
            f"G7012\n{rail.describe(TRAINS['G7012'])}",
            f"D1902+G90\n{rail.describe(TRAINS['D1902'])}\n{rail.describe(TRAINS['G90'])}",
            "No route.",
        ]
    )
    planned.part("last result", lambda state: results(state)[-1]).equals(
        "No route.", tip="There is no route from a station to itself."
    )


@step(3)
def test_prices_only_a_saved_plan(answer):
    plans = {"G2+G87": [TRAINS["G2"], TRAINS["G87"]], "G7214": [TRAINS["G7214"]]}
    unsaved = ["G2+G36", "G2", "G87+G2", "G7214+G2"]
    prices = together(price("G2+G87", 3), price("G7214", 1), *(price(name, 2) for name in unsaved))
    priced = planning(answer, prices, plans=plans).part("results", results)
    priced.part("first two results", lambda texts: texts[:2]).equals(["3720 yuan", "40 yuan"])
    for number, name in enumerate(unsaved, start=2):
        priced.part(f"the result for {name}", lambda texts, number=number: texts[number]).contains(
            "plan_trip", tip=f"{name} is not in the state, so nobody has checked it. Say which tool to call."
        )


@step(3)
def test_before_any_plan(answer):
    planning(answer, price("G7012", 1)).if_raised(
        KeyError, "Without a reducer, the state has no `plans` until a plan is made.", saying="plans"
    ).part("results", results).contains("plan_trip", tip="Nothing has been planned in this conversation.")
