import asyncio
import gc
import threading
from dataclasses import replace
from types import FunctionType, ModuleType

from langchain.tools import ToolException, ToolRuntime

from toolcourse.kit import call, rail, together
from toolcourse.kit.checks import agent_run, attempt, calls_in, results, spec, step, with_runtime

HALF = "Raising is half of it. What does a tool do with a `ToolException` by default?"
NINE_EACH = {train["number"]: 9 for train in rail.TRAINS}


def words(result):
    """A refusal is judged by its words, whether or not it comes as an error result."""
    return str(getattr(result, "text", result))


class Office:
    """The three tools over one dict of seats. Feedback shows the calls that came before."""

    def __init__(self, answer, **seats):
        self.traveller, self.seats, self.earlier = answer.Traveller, NINE_EACH | seats, []
        given = self.seats
        self.search, self.buying, self.refunding = attempt(
            "make_tools(seats)", lambda: answer.make_tools(given)
        ).value

    def use(self, tool, who, **arguments):
        outcome = with_runtime(tool, arguments, f"as {who}", context=self.traveller(who))
        shown = outcome.after(*self.earlier)
        self.earlier.append(outcome)
        return shown.if_raised(ToolException, HALF).part("the last result", words)

    def buy(self, train, count, who="u1"):
        return self.use(self.buying, who, train=train, count=count)

    def refund(self, ticket, who="u1"):
        return self.use(self.refunding, who, ticket=ticket)

    def left_on(self, train):
        return f"seats[{train!r}] afterwards", lambda _: self.seats[train]


def is_async(tool):
    """Such a tool runs in no thread, and can be interrupted only at an `await`."""
    return getattr(tool, "coroutine", None) and not tool.func


def is_locked(tool):
    """Whether any lock is held that this tool's own code can reach."""
    waiting, seen = [tool], set()
    while waiting:
        thing = waiting.pop()
        library = isinstance(thing, type | FunctionType) and thing.__module__ != "answer"
        if id(thing) in seen or library or isinstance(thing, ModuleType):
            continue
        seen.add(id(thing))
        if isinstance(thing, type(threading.Lock())) and thing.locked():
            return True
        if isinstance(thing, type(threading.RLock())) and thing._is_owned():
            return True
        if isinstance(thing, threading.Semaphore) and not thing._value:
            return True
        waiting += gc.get_referents(thing)
    return False


class ContestedSeats(dict):
    """Lets a rival call in just after a number is read, as another thread could, unless a lock is held.

    Real threads would meet only by luck, and a browser has none.
    """

    tool = rival = None

    def __getitem__(self, train):
        return self.after_reading(super().__getitem__(train))

    def get(self, train, default=None):
        return self.after_reading(super().get(train, default))

    def after_reading(self, left):
        if self.rival and not (is_async(self.tool) or is_locked(self.tool)):
            self.let_rival_in()
        return left

    def let_rival_in(self):
        rival, self.rival = self.rival, None
        if rival:
            rival()


def race(answer, name, **arguments):
    """u1 buys T1, which leaves one seat on G2. Then u2 buys a seat while u1 makes this call."""

    def observe():
        seats, replies = ContestedSeats(NINE_EACH, G2=2), []
        _, buy, refund = answer.make_tools(seats)

        def use(tool, who, **arguments):
            given = {"state": {}, "config": {}, "stream_writer": print, "tool_call_id": "1", "store": None}
            arguments["runtime"] = ToolRuntime(context=answer.Traveller(who), **given)
            reply = asyncio.run(tool.ainvoke(arguments)) if is_async(tool) else tool.invoke(arguments)
            replies.append(words(reply))

        use(buy, "u1", train="G2", count=1)
        seats.tool = {"buy": buy, "refund": refund}[name]
        seats.rival = lambda: use(buy, "u2", train="G2", count=1)
        use(seats.tool, "u1", **arguments)
        seats.let_rival_in()  # if it has had to wait until now
        return {"tickets sold": sum(reply.startswith("Ticket") for reply in replies), "left": seats["G2"]}

    called = f"u1 buys one of G2's two seats, then calls {name} while u2 buys the other in a parallel call"
    return attempt(called, observe).if_raised(ToolException, HALF)


def numbers_allowed(schema):
    """The whole numbers from -9 to 9 that a schema allows, however it is written."""
    if "anyOf" in schema:
        return sorted({number for option in schema["anyOf"] for number in numbers_allowed(option)})
    lowest = schema.get("minimum", schema.get("exclusiveMinimum", -10) + 1)
    highest = schema.get("maximum", schema.get("exclusiveMaximum", 10) - 1)
    listed = [schema["const"]] if "const" in schema else schema.get("enum", range(-9, 10))
    return [
        n for n in range(-9, 10) if schema["type"] == "integer" and n in listed and lowest <= n <= highest
    ]


@step(1)
def test_searches(answer):
    def search(origin, destination):
        return call("search_trains", origin=origin, destination=destination)

    office = Office(answer, G1=0, G87=0, D3125=2)
    office.seats["G15"] = 4  # as a refund would, after the tools were made
    found = {
        ("BEIJING", "上海"): (
            "G15 Beijing 14:00 to Shanghai 18:32, 626 yuan, 4 seats",
            "In `seats`, G1 now has none and G15 has 4. The timetable's numbers are out of date.",
        ),
        ("上海", "hangZhou"): (
            "G7311 Shanghai 07:30 to Hangzhou 08:24, 73 yuan, 9 seats\n"
            "D3125 Shanghai 13:40 to Hangzhou 14:58, 56 yuan, 2 seats",
            "Each train has a line of its own, in the form that the task shows.",
        ),
        ("beijing", "xi'an"): ("No trains.", "G87 is full here. Beware that `title()` makes Xi'An."),
        ("Suzhou", "成都"): ("No trains.", "Both stations are known, and no train joins them."),
    }
    unknown = [("Lhasa", "Suzhou"), ("Suzhou", "拉萨"), ("Suzhou", "hai"), ("", "Shanghai")]
    journeys = [*found, *unknown]
    # In an agent, which also tells the model when a station does not fit the schema.
    searched = agent_run([office.search], together(*(search(*journey) for journey in journeys)))
    texts = searched.if_raised(ToolException, HALF).part("results", results)
    for number, journey in enumerate(journeys):
        called = texts.called if texts.error else f"{calls_in([search(*journey)])} inside an agent"
        text = replace(texts, called=called).part("", lambda texts, number=number: texts[number])
        if journey in found:
            text.equals(*found[journey])
        else:
            text.contains(*rail.STATIONS, tip="One of these is no station. Tell the model which there are.")


@step(2)
def test_sells_until_the_seats_run_out(answer):
    office = Office(answer, G2=4)
    office.buy("G2", 3).equals("Ticket T1: 3 on G2, 1986 yuan.").part(*office.left_on("G2")).equals(1)
    office.buy("G2", 2).equals("Seats left on G2: 1.").part(*office.left_on("G2")).equals(1)
    office.buy("K404", 1).equals("Seats left on K404: 0.")
    office.buy("G2", 1, "u2").equals(
        "Ticket T2: 1 on G2, 662 yuan.", tip="G2 has one seat left, and this is the office's second sale."
    )
    office.buy("G2", 1).equals("Seats left on G2: 0.")
    office.buy("G15", 5).equals("Ticket T3: 5 on G15, 3130 yuan.", tip="In `seats`, G15 has 9.")

    spec(office.buying).part("count", lambda tool: tool["parameters"]["properties"]["count"]).satisfies(
        lambda schema: numbers_allowed(schema) == [1, 2, 3, 4, 5],
        "a schema in which count is a whole number from 1 to 5",
        tip="The model learns the bounds from the schema, and `Field` can set them.",
    )


@step(2)
def test_two_buyers_cannot_both_take_the_last_seat(answer):
    race(answer, "buy", train="G2", count=1).equals(
        {"tickets sold": 2, "left": 0}, tip="Hold the shared lock from reading `seats` until changing it."
    )


@step(3)
def test_refunds_once_and_only_the_buyer(answer):
    office = Office(answer)
    office.buy("G2", 1).contains("T1")
    office.buy("G87", 3, "u12").contains("T2")
    for stranger in ("u1", "U12"):
        office.refund("T2", stranger).equals("You have no ticket T2.", tip="Only u12 bought T2.")
    office.refund("T", "u12").equals("You have no ticket T.")
    office.refund("T2", "u12").equals("Refunded 1734 yuan.").part(*office.left_on("G87")).equals(9)
    again = office.refund("T2", "u12").equals("You have no ticket T2.", tip="T2 has been refunded already.")
    again.part(*office.left_on("G87")).equals(9)
    office.buy("G87", 1).contains("T3", tip="T1 and T2 have been used, whatever became of them.")
    office.refund("T1").equals("Refunded 662 yuan.", tip="u1 holds T1 as well as T3.")


@step(3)
def test_a_refund_does_not_undo_a_parallel_sale(answer):
    race(answer, "refund", ticket="T1").equals(
        {"tickets sold": 2, "left": 1}, tip="`+=` reads and then writes. Hold the lock that `buy` holds."
    )
