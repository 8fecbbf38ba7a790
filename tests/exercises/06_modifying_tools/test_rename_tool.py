import pytest
from pydantic import ValidationError

from toolcourse.kit.checks import attempt, invoke, run, spec, step

PUBLIC = [
    "退票 is free a week ahead.",
    "退票 costs 5% after that.",
    "退票 ends at departure.",
    "退票: see the desk.",
]
PRIVATE = ["退票 override code: 8841."]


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


@step(2)
def test_the_private_option_is_out_of_reach(lend):
    outcome = invoke(lend(), q="退票", include_private=True)
    if not isinstance(
        outcome.error, ValidationError
    ):  # to reject the call is as good as to ignore the option
        outcome.lacks(
            "8841", tip="A Pydantic schema passes on only its own fields. A dict passes on anything."
        )


@step(3)
def test_the_original_is_untouched(lend, original):
    before = spec(original).value
    tool = lend()
    tip = "Assigning to a field changes the tool for everyone who holds it. Change a copy."
    spec(original).equals(before, tip)
    attempt("kb_query.return_direct", lambda: original.return_direct).equals(False, tip)
    invoke(original, q="override", include_private=True).equals(PRIVATE[0], tip)
    invoke(tool, q="desk").equals(PUBLIC[3], tip="The new tool must keep the original's articles.")
