import pytest
from pydantic import ValidationError

from toolcourse.kit.checks import attempt, invoke, run, spec, step

PUBLIC = [
    "退票 is free a week ahead.",
    "退票 costs 5% after that.",
    "退票 ends at departure.",
    "退票: see the desk.",
]
PRIVATE = ["The override code is 8841."]


@pytest.fixture
def original(answer):
    return answer.KnowledgeSearch(public=PUBLIC, private=PRIVATE)


@pytest.fixture
def lend(answer, original):
    return lambda: run(answer.for_travellers, original).value


@step(1)
def test_how_it_presents_itself(lend):
    tool = lend()
    tip = "Set this in the `update` of `model_copy`, which accepts a misspelt key without a word."
    spec(tool).part("name", lambda got: got["name"]).equals("help_centre", tip)
    spec(tool).part("description", lambda got: got["description"]).contains("refund", "luggage", tip=tip)
    attempt("help_centre.return_direct", lambda: tool.return_direct).equals(True, tip)


@step(2)
def test_the_arguments_that_are_offered(lend):
    offered = spec(lend()).part("arguments", lambda got: got["parameters"]["properties"])
    offered.part("arguments", sorted).equals(["limit", "q"], tip="Give the copy an `args_schema` of its own.")
    offered.part("q", lambda got: got["q"]).satisfies(lambda q: q["description"], "q to have a description")


@step(2)
def test_the_limit(lend):
    tool = lend()
    invoke(tool, q="退票").equals(PUBLIC[0], tip="A default in the schema is passed to the tool's code.")
    for limit in (1, 3):
        invoke(tool, q="退票", limit=limit).equals("\n".join(PUBLIC[:limit]))
    for limit in (0, 4):
        invoke(tool, q="退票", limit=limit).raises(ValidationError, tip="Bound the field with `ge` and `le`.")


@step(3)
def test_private_articles_are_out_of_reach(lend):
    tool = lend()
    invoke(tool, q="override").lacks(
        "8841", tip="An argument that the schema hides takes the default in `_run`. What else can you change?"
    )
    insisting = invoke(tool, q="override", include_private=True)
    if not isinstance(insisting.error, ValidationError):  # to reject the option is as good as to ignore it
        insisting.lacks("8841", tip="A model can send an argument that it was not offered.")


@step(3)
def test_later_articles(lend, original):
    tool = lend()
    original.public.append("Bicycles must be folded.")
    original.private.append("Bicycles: waive the fee with code 5527.")
    tip = "The staff added two articles after the copy was made. Share their public list, and only that."
    invoke(tool, q="bicycles", limit=3).equals("Bicycles must be folded.", tip)


@step(3)
def test_the_original_is_untouched(lend, original):
    before = spec(original).value
    lend()
    tip = "Assigning to a field changes the tool for everyone who holds it. Change a copy."
    spec(original).equals(before, tip)
    attempt("kb_query.return_direct", lambda: original.return_direct).equals(False, tip)
    invoke(original, q="override", include_private=True).equals(PRIVATE[0], tip)
