from itertools import chain

from langgraph.store.memory import InMemoryStore

from toolcourse.kit.checks import step, with_runtime


class Visits:
    """Calls that have nothing in common but a store, as calls in different threads do."""

    def __init__(self, answer):
        self.answer, self.store, self.saved = answer, InMemoryStore(), []

    def use(self, tool, who, **arguments):
        after = f", after {self.saved[-1]} and {len(self.saved) - 1} earlier saves" if self.saved else ""
        context = self.answer.Traveller(who)
        return with_runtime(tool, arguments, f"as {who}{after}", context=context, store=self.store)

    def save(self, who, label, origin="Nanjing", destination="Suzhou"):
        saving = self.use(self.answer.save_journey, who, label=label, origin=origin, destination=destination)
        saving.satisfies(bool, "a confirmation", tip="`put` takes a legal namespace, a key and a dict.")
        self.saved.append(f"{who} saved {label!r}")

    def listed(self, who):
        return self.use(self.answer.list_journeys, who)

    def forget(self, who, label):
        return self.use(self.answer.forget_journey, who, label=label)


@step(1)
def test_lists_the_latest_under_each_label(answer):
    visits = Visits(answer)
    visits.save("u1", "work")
    visits.save("u1", "回家", "Beijing", "Xi'an")
    visits.save("u1", "mum", "Xi'an", "Chengdu")
    visits.save("u1", "work", "Hangzhou", "Shanghai")
    visits.listed("u1").equals(
        "mum: Xi'an to Chengdu\nwork: Hangzhou to Shanghai\n回家: Beijing to Xi'an",
        tip="Use the label as the key, and sort what `search` returns.",
    )
    visits.listed("u2").equals("No saved journeys.", tip="Is the traveller's id in the namespace?")
    Visits(answer).listed("u1").equals(
        "No saved journeys.", tip="This store is new. Keep nothing outside it."
    )


@step(1)
def test_lists_all_fifty(answer):
    visits = Visits(answer)
    for number in range(50):
        visits.save("u1", f"trip {number}")
    visits.listed("u1").part("number of lines", lambda text: len(text.splitlines())).equals(
        50, tip="How many items does `search` return by default?"
    )


@step(2)
def test_forgets_one_journey_of_one_traveller(answer):
    visits = Visits(answer)
    visits.save("u1", "work")
    visits.save("u1", "mum")
    visits.forget("u2", "work").equals(
        "No journey called work.", tip="`delete` does not say whether anything was there. Look first."
    )
    visits.forget("u1", "work").equals("Forgot work.")
    visits.listed("u1").lacks("work", tip="u1 asked to forget that one.").contains("mum")


@step(3)
def test_addresses_work_and_stay_apart(answer):
    visits = Visits(answer)
    visits.save("li.wei@example.com", "work")
    visits.listed("li.wei@example.com").contains("work")
    for other in ("li_wei", "li-wei", "liwei", "li+wei", "li_dot_wei"):
        visits.listed(f"{other}@example.com").equals(
            "No saved journeys.",
            tip="Dropping the full stops, or swapping them for _, makes two ids into one.",
        )


@step(3)
def test_an_id_that_looks_like_an_encoded_one(answer):
    visits = Visits(answer)
    visits.save("wang.fang@example.com", "work")
    visits.listed("wang.fang@example.com").contains("work")
    for label in chain.from_iterable(visits.store.list_namespaces()):
        visits.listed(label).equals(
            "No saved journeys.",
            tip="This id is what you turned the other into. Encode every id, in a way that could be undone.",
        )
