import pytest
from langchain_core.tools import StructuredTool

from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import attempt, question, run, step

pytestmark = pytest.mark.filterwarnings("ignore:.* is in beta")

GLOSSARY = {
    "票": "ticket",
    "退票": "refund",
    "晚点": "delay",
    "列车": "train",
    "列车员": "attendant",
    "员": "staff",
}
DESCRIPTIONS = {
    "get_delay": "Give the delay of a train.",
    "get_stops": "Give the stops of a train.",
    "get_seat_plan": "Give the plan of the seats in each carriage of a train.",
    "get_refund": "Give a refund.",
    "get_help": "Fetch a person.",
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
            "Without spaces, two terms become one unknown word.",
        ),
        ("列车员退票", ["attendant", "refund"], "Replace the longest terms first."),
        ("票 or 票", ["ticket", "or", "ticket"], "Replace a term wherever it occurs, and keep the rest."),
    ],
)
def test_translates(answer, query, words, tip):
    run(answer.translate, query, GLOSSARY).part("words", lambda text: text.split()).equals(words, tip=tip)


@step(2)
@pytest.mark.parametrize(
    ("query", "k", "found"),
    [
        ("列车晚点", 1, ["get_delay"]),
        ("列车 stops", 3, ["get_stops", "get_delay", "get_seat_plan"]),
        ("你好", 3, []),
    ],
)
def test_retrieves(answer, query, k, found):
    attempt(
        f"GlossaryRetriever(glossary, k={k}).retrieve({query!r}, tools, None)",
        lambda: answer.GlossaryRetriever(GLOSSARY, k=k).retrieve(query, TOOLS, None),
    ).part("tools in the hits", lambda hits: [hit.tool.name for hit in hits]).equals(
        found, tip="Hand the translated query to a BM25ToolRetriever with the same k, and return its hits."
    )


@step(3)
def test_the_agent_searches_and_then_calls(answer):
    model = ScriptedModel([call("tool_search", query="列车晚点"), call("get_delay"), say("{result}")])
    outcome = attempt(
        "build_agent(model, tools, ['get_help'], glossary) with a model that searches for 列车晚点",
        lambda: answer.build_agent(model, TOOLS, ["get_help"], GLOSSARY).invoke(question("G87 晚点了吗？")),
    )
    outcome.part("tools at first", lambda _: sorted(model.requests[0].tool_names)).equals(
        ["get_help", "tool_search"], tip="Give the agent every tool, and make all but `always` searchable."
    )
    outcome.part("tools after the search", lambda _: sorted(model.requests[1].tool_names)).equals(
        ["get_delay", "get_help", "get_stops", "tool_search"], tip="Use your retriever, with k=2."
    )
