import asyncio
import runpy
from itertools import chain

from langchain.tools import ToolException, ToolRuntime
from langgraph._internal._constants import CONFIG_KEY_RUNTIME
from langgraph.runtime import Runtime
from langgraph.store.memory import InMemoryStore

from toolcourse.kit.checks import attempt, step

NOTHING = "No saved journeys."


class Visits:
    """Calls that have nothing in common but a store, as calls in different threads do."""

    def __init__(self, find, store=None):
        self.find, self.store = find, store or InMemoryStore()

    def use(self, name, who, **arguments):
        tool, context = self.find(name), self.find("Traveller")(who)
        # `get_store` and `get_runtime` look in the config, as they do inside an agent.
        config = {"configurable": {CONFIG_KEY_RUNTIME: Runtime(context=context, store=self.store)}}
        arguments["runtime"] = ToolRuntime(
            state={}, context=context, config={}, stream_writer=print, tool_call_id="call_1", store=self.store
        )
        reply = (
            asyncio.run(tool.ainvoke(arguments, config)) if tool.coroutine else tool.invoke(arguments, config)
        )
        return getattr(reply, "text", reply)

    def save(self, who, label, origin="Nanjing", destination="Suzhou"):
        return self.use("save_journey", who, label=label, origin=origin, destination=destination)

    def listed(self, who):
        return self.use("list_journeys", who)

    def forget(self, who, label):
        return self.use("forget_journey", who, label=label)


def visiting(answer, called, story):
    """Play a story of visits on a new store. The result is what the story returns."""
    outcome = attempt(called, lambda: story(Visits(lambda name: getattr(answer, name))))
    tip = "A `ToolException` ends the run unless the tool has `handle_tool_error`."
    return outcome.if_raised(ToolException, tip)


@step(1)
def test_lists_the_latest_under_each_label(answer):
    def story(visits):
        visits.save("u1", "work")
        visits.save("u1", "回家", "Beijing", "Xi'an")
        visits.save("u1", "work 2")
        visits.save("u1", "Mum", "Xi'an", "Chengdu")
        visits.save("u1", "work", "Hangzhou", "Shanghai")
        return visits.listed("u1"), visits.listed("u2"), Visits(visits.find).listed("u1")

    called = "list_journeys(), after u1 saved 'work', '回家', 'work 2', 'Mum' and 'work' again"
    lists = visiting(answer, called, story)
    lists.part("u1's list", lambda got: got[0]).equals(
        "Mum: Xi'an to Chengdu\nwork: Hangzhou to Shanghai\n"
        "work 2: Nanjing to Suzhou\n回家: Beijing to Xi'an",
        tip="Each label appears once, as it was given, with its latest journey. Sort by the label alone.",
    )
    lists.part("u2's list", lambda got: got[1]).equals(NOTHING, tip="u2 has saved nothing.")
    lists.part("u1's list in another store", lambda got: got[2]).equals(
        NOTHING, tip="This store is new. Keep nothing outside it."
    )


@step(1)
def test_lists_all_fifty(answer):
    def story(visits):
        for number in range(50):
            visits.save("u1", f"trip {number}")
        return visits.listed("u1")

    listed = visiting(answer, "list_journeys() as u1, who has saved 50", story)
    listed.part("number of lines", lambda text: len(text.splitlines())).equals(
        50, tip="`search` stops at its `limit`, which is ten by default."
    )


@step(2)
def test_forgets_one_journey_of_one_traveller(answer):
    def story(visits):
        for number in range(10):
            visits.save("u1", f"work {number}")
        visits.save("u1", "work")
        visits.save("u3", "work")
        asked = [("u2", "work"), ("u1", "wor"), ("u1", "WORK"), ("u1", "work"), ("u1", "work")]
        return [visits.forget(who, label) for who, label in asked], visits.listed("u1"), visits.listed("u3")

    called = (
        "u1 saves 'work 0' to 'work 9' and 'work', u3 saves 'work', "
        "then u2 forgets 'work', and u1 forgets 'wor', 'WORK', 'work' and 'work' again"
    )
    seen = visiting(answer, called, story)
    missing = "No journey called {}.".format
    seen.part("replies", lambda got: got[0]).equals(
        [missing("work"), missing("wor"), missing("WORK"), "Forgot work.", missing("work")],
        tip="Only the fourth call has a journey to forget, and after it that journey is gone.",
    )
    seen.part("u1's labels", lambda got: labels(got[1])).equals([f"work {number}" for number in range(10)])
    seen.part("u3's labels", lambda got: labels(got[2])).equals(["work"], tip="u3 forgot nothing.")


def labels(listed):
    return sorted(line.partition(":")[0] for line in listed.splitlines())


@step(3)
def test_addresses_work_and_stay_apart(answer):
    owner = "li.wei@example.com.cn"
    names = ["li_wei", "li-wei", "liwei", "li+wei", "li_dot_wei", "Li.Wei"]
    others = [*(f"{name}@example.com.cn" for name in names), "li.wei@example.com", "li_wei@example_com_cn"]

    def story(visits):
        visits.save(owner, "work")
        # Whatever the address was turned into, somebody could have that as their id.
        encoded = chain.from_iterable(visits.store.list_namespaces())
        return {who: visits.listed(who) for who in [owner, *others, *encoded]}

    lists = visiting(answer, f"list_journeys() as several travellers, after {owner} saved 'work'", story)
    lists.part("that traveller's list", lambda got: got[owner]).contains("work")
    lists.part("ids that see the journey", lambda got: [who for who in got if "work" in got[who]]).equals(
        [owner],
        tip="Encode the whole of every id as one part of the namespace, in a way that could be undone.",
    )


@step(3)
def test_journeys_outlast_a_restart(answer):
    def story(visits):
        visits.save("wang@example.com", "work")
        # A new process runs the file afresh, and its `hash` gives other numbers.
        restarted = runpy.run_path(answer.__file__, {"hash": lambda value: hash((value, "restarted"))})
        later = Visits(restarted.get, visits.store)
        return later.listed("maya@example.com"), later.listed("wang@example.com")

    called = "wang@example.com saves 'work', then a restart with the same store, then list_journeys()"
    lists = visiting(answer, called, story)
    tip = (
        "An id needs the same namespace every time. Neither a variable nor `hash()` lasts through a restart."
    )
    lists.part("wang's list", lambda got: got[1]).contains("work", tip=tip)
    lists.part("maya's list", lambda got: got[0]).lacks("work", tip="maya@example.com has saved nothing.")
