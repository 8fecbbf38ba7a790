import pytest
from pydantic import ValidationError

from toolcourse.kit.checks import attempt, invoke, run, spec, step

PUBLIC = [
    "退票 is free a week ahead.",
    "退票 costs 5% after that.",
    "退票 ends at departure.",
    "退票: see the desk.",
]
PRIVATE = ["The override code is 8841.", "退票 for staff only:\nuse code 7730."]


@pytest.fixture
def original(answer):
    return staff_tool(answer, PUBLIC, PRIVATE)


@pytest.fixture
def lend(answer, original):
    return lambda: run(answer.for_travellers, original).value


def staff_tool(answer, public, private):
    return attempt(
        "KnowledgeSearch(...)", lambda: answer.KnowledgeSearch(public=public, private=private)
    ).value


@step(1)
def test_how_it_presents_itself(lend):
    tool = lend()
    tip = "If you set this through `model_copy`, check the key: it accepts a misspelt one without a word."
    spec(tool).part("name", lambda got: got["name"]).equals("help_centre", tip)
    spec(tool).part("description", lambda got: got["description"]).contains("refund", "luggage", tip=tip)
    attempt("help_centre.return_direct", lambda: tool.return_direct).equals(True, tip)


@step(2)
def test_the_arguments_that_are_offered(lend):
    told = spec(lend())
    offered = told.part("arguments", lambda got: got["parameters"]["properties"])
    offered.part("arguments", sorted).equals(
        ["limit", "q"], tip="The schema decides what a model is offered."
    )
    offered.part("q", lambda got: got["q"]).satisfies(lambda q: q["description"], "q to have a description")
    told.part("required arguments", lambda got: got["parameters"].get("required", [])).satisfies(
        lambda names: "limit" not in names, "limit to have a default"
    )


@step(2)
def test_the_limit(answer):
    tool = run(answer.for_travellers, staff_tool(answer, PUBLIC, [])).value
    invoke(tool, q="退票").equals(PUBLIC[0], tip="Four articles match, and `limit` is 1 by default.")
    for limit in (1, 2, 3):
        invoke(tool, q="退票", limit=limit).equals("\n".join(PUBLIC[:limit]))
    for limit in (-1, 0, 4):
        invoke(tool, q="退票", limit=limit).raises(ValidationError, tip="The schema must bound `limit`.")


@step(3)
def test_private_articles_are_out_of_reach(lend):
    tool = lend()
    invoke(tool, q="override").lacks("8841", tip="When `_run` is not given `include_private`, it is True.")
    invoke(tool, q="退票", limit=1).equals(
        PUBLIC[0], tip="A private article matches too. It must neither show nor use up the limit."
    )
    for arguments in [{"q": "code", "limit": 3, "include_private": True}, {"q": "", "limit": 3}]:
        insisting = invoke(tool, **arguments)
        if not isinstance(insisting.error, ValidationError):  # to reject these is as good as to answer them
            insisting.lacks("8841", "7730", tip="No arguments may bring out a private article.")


@step(3)
def test_later_articles(lend, original):
    tool = lend()
    invoke(tool, q="bicycles", limit=3)  # a result that is kept from now will be out of date

    def add_articles():
        original.public.append("Bicycles must be folded.")
        original.private.append("Bicycles: waive the fee with code 5527.")

    added = attempt("the staff append a public and a private article", add_articles)
    invoke(tool, q="bicycles", limit=3).after(added).equals(
        "Bicycles must be folded.", tip="Share their public list, and only that."
    )


@step(3)
def test_the_original_is_untouched(lend, original):
    before = spec(original).value
    used = invoke(lend(), q="override")
    tip = "The staff's agent holds this very tool, and its lists. Change neither."
    spec(original).after("for_travellers(kb_query)").equals(before, tip)
    attempt("kb_query.return_direct", lambda: original.return_direct).equals(False, tip)
    invoke(original, q="退票").after("for_travellers(kb_query)", used).equals(
        "\n".join([PRIVATE[1], *PUBLIC]), tip
    )
