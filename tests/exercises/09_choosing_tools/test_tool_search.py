import pytest
from langchain.agents.middleware import BM25ToolRetriever
from langchain_core.tools import StructuredTool

from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import attempt, question, results, run, step
from toolcourse.kit.script import ScriptError

pytestmark = pytest.mark.filterwarnings("ignore:.* is in beta")

GLOSSARY = {
    "票": "ticket",
    "退票": "refund",
    "晚点": "delay",
    "列车": "train",
    "列车员": "attendant",
    "员": "staff",
    "卧铺(软)": "soft sleeper",
    "座": "seat",
    "二等座": "second",
}
DESCRIPTIONS = {
    "get_delay": "Give the delay of a train.",
    "get_stops": "Give the stops of a train.",
    "get_seat_plan": "Give the plan of the seats in each carriage of a train.",
    "get_refund": "Give a refund.",
    "get_help": "Fetch a person.",
    "get_help_desk": "Say where on a train the staff can be found.",
    "get_menu": "Give the dishes that are served on a train today.",
    "get_platform": "Give the platform from which a train will leave the station.",
    "get_speed": "Give the top speed of a train in kilometres an hour.",
}
NO_ARGUMENTS = {"type": "object", "properties": {}}
TOOLS = [
    StructuredTool(name=name, description=text, args_schema=NO_ARGUMENTS, func=lambda: "On time.")
    for name, text in DESCRIPTIONS.items()
]


@step(1)
@pytest.mark.parametrize(
    ("query", "words", "tip"),
    [
        (
            "G87列车晚点吗",
            ["G87", "train", "delay", "吗"],
            "Each term needs a space on both sides.",
        ),
        ("列车员退票二等座", ["attendant", "refund", "second"], "Replace the longest terms first."),
        ("票 or 票", ["ticket", "or", "ticket"], "Replace a term wherever it occurs, and keep the rest."),
        (
            "要卧铺(软)？",
            ["要", "soft", "sleeper", "？"],
            "A term is plain text, and may have brackets in it.",
        ),
    ],
)
def test_translates(answer, query, words, tip):
    run(answer.translate, query, GLOSSARY).part("words", lambda text: text.split()).equals(words, tip=tip)


@step(1)
def test_uses_the_glossary_that_it_is_given(answer):
    earlier = run(answer.translate, "票", {"票": "ticket"})
    later = run(answer.translate, "票", {"票": "vote"}).after(earlier)
    later.part("words", lambda text: text.split()).equals(["vote"])


def retrieved(retriever, query, tools):
    return [(hit.tool.name, round(hit.score, 3)) for hit in retriever.retrieve(query, tools, None)]


@step(2)
@pytest.mark.parametrize(
    ("query", "translated", "k"),
    [("列车晚点", "train delay", 1), ("列车 stops", "train stops", 7), ("你好", "你好", 3)],
)
def test_gives_the_hits_for_the_translation(answer, query, translated, k):
    attempt(
        f"GlossaryRetriever(glossary, k={k}).retrieve({query!r}, tools, None)",
        lambda: retrieved(answer.GlossaryRetriever(GLOSSARY, k=k), query, TOOLS),
    ).part("tools and scores", list).equals(
        retrieved(BM25ToolRetriever(k=k), translated, TOOLS),
        tip=f"These are the hits that BM25ToolRetriever(k={k}) gives for {translated!r}.",
    )


@step(2)
def test_keeps_nothing_from_another_search_or_retriever(answer):
    def search_twice():
        retriever = answer.GlossaryRetriever(GLOSSARY, k=2)
        retriever.retrieve("列车", TOOLS, None)
        answer.GlossaryRetriever({"列车": "refund"}, k=1).retrieve("列车", TOOLS, None)
        return retrieved(retriever, "列车", TOOLS[2:])

    called = "a retriever with k=2 searches for 列车, then another, then the first among fewer tools"
    attempt(called, search_twice).part("tools and scores", list).equals(
        retrieved(BM25ToolRetriever(k=2), "train", TOOLS[2:]),
        tip="Each retriever has its own glossary and k, and each search its own tools.",
    )


@step(3)
def test_the_agent_searches_and_then_calls(answer):
    def converse(always, script):
        model = ScriptedModel(script)
        final = answer.build_agent(model, TOOLS, always, GLOSSARY).invoke(question("G87 晚点了吗？"))
        return [sorted(seen.tool_names) for seen in model.requests], results(final)

    script = [call("tool_search", query="列车晚点"), call("get_delay"), say("{result}")]
    first = attempt(
        "build_agent(model, tools, ['get_help'], glossary) with a model that searches for 列车晚点",
        lambda: converse(["get_help"], script),
    ).if_raised(
        ScriptError,
        "get_delay was not offered after the search. Does the search translate 列车晚点?",
        saying="it calls get_delay",
    )
    first.part("tools at first", lambda got: got[0][0]).equals(
        ["get_help", "tool_search"], tip="Give the agent every tool, and make all but `always` searchable."
    )
    first.part("tools after the search", lambda got: got[0][1]).equals(
        ["get_delay", "get_help", "get_stops", "tool_search"], tip="Use your retriever, with k=2."
    )
    first.part("get_delay's result", lambda got: got[1][-1]).equals("On time.")

    always = ["get_refund", "get_help_desk"]
    second = attempt(
        f"another agent over the same tools, with always={always}", lambda: converse(always, [say("Yes.")])
    )
    second.after(first).part("tools at first", lambda got: got[0][0]).equals(
        ["get_help_desk", "get_refund", "tool_search"],
        tip="Offer each tool whose whole name is in `always`. Agents share the tools, so change none.",
    )
