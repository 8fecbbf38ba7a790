from toolcourse.kit import rail
from toolcourse.kit.checks import invoke, spec, step, with_runtime


class Office:
    def __init__(self, answer, **seats):
        self.traveller = answer.Traveller
        self.seats = {train["number"]: 9 for train in rail.TRAINS} | seats
        self.search, self.buying, self.refunding = answer.make_tools(self.seats)

    def use(self, tool, who, **arguments):
        left = {number: self.seats[number] for number in ("G2", "G87")}
        return with_runtime(tool, arguments, f"as {who}, with seats {left}", context=self.traveller(who))

    def buy(self, train, count, who="u1"):
        return self.use(self.buying, who, train=train, count=count)

    def refund(self, ticket, who="u1"):
        return self.use(self.refunding, who, ticket=ticket)

    def left_on(self, train):
        return f"seats[{train!r}] afterwards", lambda _: self.seats[train]


@step(1)
def test_lists_the_trains_with_seats(answer):
    office = Office(answer, G1=0, G15=4, G87=0, D3125=1)
    invoke(office.search, origin="BEIJING", destination="上海").equals(
        "G15 Beijing 14:00 to Shanghai 18:32, 626 yuan, 4 seats",
        tip="Here G1 has no seats and G15 has 4. Read them from `seats`, and not from the timetable.",
    )
    invoke(office.search, origin="上海", destination="Hangzhou").part(
        "trains", lambda text: [line.split()[0] for line in text.splitlines()]
    ).equals(["G7311", "D3125"])
    invoke(office.search, origin="beijing", destination="xi'an").equals(
        "No trains.", tip='G87 is full here. Beware of `title()`, which makes "Xi\'An".'
    )


@step(1)
def test_an_unknown_station_gets_the_list(answer):
    search = Office(answer).search
    for origin, destination in [("Lhasa", "Suzhou"), ("Suzhou", "拉萨")]:
        invoke(search, origin=origin, destination=destination).contains(
            *rail.STATIONS, tip='"No trains." would be misleading. Tell the model what it could ask for.'
        )


@step(2)
def test_sells_until_the_seats_run_out(answer):
    office = Office(answer, G2=4)
    office.buy("G2", 3).equals("Ticket T1: 3 on G2, 1986 yuan.").part(*office.left_on("G2")).equals(1)
    office.buy("G2", 2).equals("Seats left on G2: 1.").part(*office.left_on("G2")).equals(1)
    office.buy("K404", 1).equals("Seats left on K404: 0.")
    office.buy("G2", 1, "u2").equals("Ticket T2: 1 on G2, 662 yuan.", tip="The last seat is for sale too.")


@step(2)
def test_the_schema_limits_the_count(answer):
    def allowed(tool):
        count = tool["parameters"]["properties"]["count"]
        lowest = count.get("minimum", count.get("exclusiveMinimum", -1) + 1)
        highest = count.get("maximum", count.get("exclusiveMaximum", 100) - 1)
        return count.get("enum") or list(range(lowest, highest + 1))

    spec(Office(answer).buying).satisfies(
        lambda tool: allowed(tool) == [1, 2, 3, 4, 5],
        "a schema in which count runs from 1 to 5",
        tip="A count of -2 would put seats on sale and pay the traveller. `Field` can set bounds.",
    )


@step(3)
def test_refunds_once_and_only_the_buyer(answer):
    office = Office(answer)
    office.buy("G2", 1).contains("T1")
    office.buy("G87", 3).contains("T2")
    office.refund("T2", "u2").equals("You have no ticket T2.", tip="u1 bought T2. Who is asking?")
    office.refund("T2").equals("Refunded 1734 yuan.").part(*office.left_on("G87")).equals(9)
    again = office.refund("T2").equals("You have no ticket T2.", tip="T2 has been refunded already.")
    again.part(*office.left_on("G87")).equals(9)
    office.buy("G87", 1).contains("T3", tip="T1 and T2 have been used, whatever became of them.")
