import asyncio

from langchain.agents import create_agent
from langchain.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, step

SEPARATORS = ["", *":/-_|.,;#@+ \n\t\0\x1f", "::", "__", "--", "||", '", "', '","', "', '"]
LOOKALIKES = ["li", "Li", "li ", "l i", "l_i", "l:i", "l%3Ai", "l\\:i", "李", "王"]
PAIRS = [(name, "a") for name in LOOKALIKES] + [("a", name) for name in LOOKALIKES]
PAIRS += [pair for mark in SEPARATORS for pair in [(f"x{mark}y", "z"), ("x", f"y{mark}z")]]
PAIRS += [("x:", "y"), ("x", ":y"), ("x\\", "y:z"), ("x:y\\", "z"), ("n" * 300, "a"), ("n" * 300, "b")]


def thread_ids(answer, pairs):
    desk = answer.Desk(None)
    return {pair: desk.thread(*pair)["configurable"]["thread_id"] for pair in pairs}


def first_clash(ids):
    owners = {}
    for pair, thread_id in ids.items():
        if owners.setdefault(thread_id, pair) != pair:
            return [owners[thread_id], pair]
    return []


@step(1)
def test_threads_are_distinct(answer):
    got = attempt("thread(user, chat) for pairs that look alike", lambda: thread_ids(answer, PAIRS))
    got.part("pairs that share a thread", first_clash).equals(
        [], tip="These two would see each other's conversation. The id must keep both names whole, and apart."
    )


@step(1)
def test_threads_outlast_a_restart(answer, monkeypatch):
    pairs = [("li", "trip"), ("maya", "work")]
    before = attempt("thread(...)", lambda: thread_ids(answer, pairs)).value
    # In a new process, Python's hash of a text is another number.
    monkeypatch.setattr(answer, "hash", lambda value: hash((value, "restarted")), raising=False)
    got = attempt("thread(...) on a new desk, as after a restart", lambda: thread_ids(answer, pairs[::-1]))
    got.part("the ids are as before", lambda ids: ids == before).equals(
        True, tip="Make the id from the two names alone. A counter, a random id and `hash` all change."
    )


class Watched:
    """A real agent, with a note of how many runs were under way as each began."""

    def __init__(self, agent):
        self.agent, self.running, self.at_once, self.down = agent, 0, [], False

    def __getattr__(self, name):
        return getattr(self.agent, name)

    async def ainvoke(self, *args, **options):
        if self.down:
            self.down = False
            raise ConnectionError("The database is down.")
        self.running += 1
        self.at_once.append(self.running)
        for _ in range(50):
            await asyncio.sleep(0)  # give any other request the chance to start
        result = await self.agent.ainvoke(*args, **options)
        self.running -= 1
        return result

    async def astream(self, *args, **options):
        options.pop("stream_mode", None)
        yield await self.ainvoke(*args, **options)


async def waiting_for(answer, trains, *chats):
    """A new desk, its agent, what the tools get resumed with, and each chat's question ids."""
    replies = []

    @tool
    def book(train: str) -> str:
        """Book."""
        replies.append(interrupt({"train": train}))
        return "Booked."

    model = ScriptedModel([together(*(call("book", train=train) for train in trains)), say("Done.")])
    agent = create_agent(model, [book], checkpointer=InMemorySaver())
    questions = []
    for chat in chats:
        state = await agent.ainvoke({"messages": ["Go."]}, answer.Desk(agent).thread(*chat))
        by_train = {pause.value["train"]: pause.id for pause in state["__interrupt__"]}
        questions += [by_train[train] for train in trains]
    watched = Watched(agent)
    return answer.Desk(watched), watched, replies, questions


@step(2)
def test_resumes_once(answer):
    async def clicks():
        desk, agent, replies, ids = await waiting_for(answer, ["G1", "G2", "G3"], ("li", "trip"))
        strays = [("maya", "trip", ids[1]), ("li", "work", ids[1])]
        strays += [("li", "trip", "0" * 32), ("li", "trip", ids[1][:8])]
        refused = [await desk.approve(*stray) for stray in strays]
        both = await asyncio.gather(*(desk.approve("li", "trip", ids[1]) for _ in range(2)))
        again = await answer.Desk(agent).approve("li", "trip", ids[1])
        return refused, sorted(both), again, replies, len(agent.at_once)

    got = attempt("approve(...) for G2, while G1, G2 and G3 wait on Li's trip", clicks)
    strays = "for Maya, for another chat, for an unknown id and for part of the id"
    got.part(strays, lambda got: got[0]).equals([False] * 4, tip="Look for that id on that thread.")
    got.part("for Li's double click", lambda got: got[1]).equals(
        [False, True], tip="One click resumes. The other must look only when the first has finished."
    )
    got.part("for another click, after a restart", lambda got: got[2]).equals(False)
    got.part("what the tools were resumed with", lambda got: got[3]).equals([{"train": "G2"}])
    got.part("runs of the agent", lambda got: got[4]).equals(1)


@step(2)
def test_one_thread_takes_turns(answer):
    async def clicks():
        desk, agent, _, ids = await waiting_for(answer, ["G1", "G2", "G3"], ("li", "trip"))

        async def approve(*questions):
            return [await desk.approve("li", "trip", question) for question in questions]

        return await asyncio.gather(approve(ids[0], ids[2]), approve(ids[1])), max(agent.at_once)

    got = attempt("approve(...) for G1 and then G3, and meanwhile for G2, on one thread", clicks)
    got.part("the results", lambda got: got[0]).equals([[True, True], [True]])
    got.part("runs at once", lambda got: got[1]).equals(
        1, tip="Every request for a thread needs the same lock, whichever question it is for."
    )


@step(2)
def test_threads_do_not_hold_each_other_up(answer):
    async def clicks():
        chats = [("li", "trip"), ("li", "work"), ("maya", "trip")]
        desk, agent, _, ids = await waiting_for(answer, ["G1"], *chats)
        agent.down = True
        await asyncio.gather(desk.approve(*chats[0], ids[0]), return_exceptions=True)
        approvals = [desk.approve(*chat, question) for chat, question in zip(chats, ids, strict=True)]
        return await asyncio.gather(*approvals), max(agent.at_once, default=0)

    got = attempt("approve(...) once while the database is down, then on three threads at once", clicks)
    got.part("the results", lambda got: got[0]).equals([True] * 3, tip="All three were still waiting.")
    got.part("runs at once", lambda got: got[1]).equals(
        3, tip="Give each thread a lock of its own, and await the agent's `ainvoke`."
    )
