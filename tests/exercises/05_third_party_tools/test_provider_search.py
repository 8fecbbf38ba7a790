import pytest
from langchain_openai import ChatOpenAI

from toolcourse.kit.checks import attempt, step
from toolcourse.kit.standins import SAMPLE_KEY, async_client_for, client_for
from toolcourse.kit.standins.openai_search import OpenAISearchService

RAIL, FORUM, NEWS = "https://rail.example", "http://forum.example/travel/", "https://news.example/"


def model_at(service):
    return ChatOpenAI(
        model="sample",
        base_url="http://provider.invalid/v1",
        api_key=SAMPLE_KEY,
        http_client=client_for(service),
        http_async_client=async_client_for(service),
        openai_proxy=None,
        use_responses_api=True,
        max_retries=0,
    )


MODEL = model_at(OpenAISearchService())
RELUCTANT = model_at(OpenAISearchService(eager=False))
# The openai package builds its types on first use. Here that happens once, and not on every save.
MODEL.bind_tools([{"type": "web_search"}]).invoke("luggage")


def ask(answer, question, sites, model=MODEL):
    return attempt(
        f"ask_the_web(model, {question!r}, {sites!r})", lambda: answer.ask_the_web(model, question, sites)
    )


@step(1)
@pytest.mark.parametrize(
    ("site", "words", "others"),
    [(RAIL, "20 kg", "nobody"), (FORUM, "nobody checks", "20 kg")],
    ids=["rail", "forum"],
)
def test_only_the_given_sites_are_searched(answer, site, words, others):
    tip = "Bind the `web_search` tool, with the sites' host names as the `allowed_domains` of its `filters`."
    text = (
        ask(answer, "How much luggage?", [site])
        .satisfies(bool, "an Answer", tip)
        .part("text", lambda a: a.text)
    )
    text.satisfies(lambda got: isinstance(got, str), "a string", "`content` is a list here. Use `text`.")
    text.contains(words, tip=tip).lacks(others, tip=tip)


@step(2)
@pytest.mark.parametrize(
    ("question", "pages"),
    [
        (
            "Engineering work at Hangzhou East",
            [f"{RAIL}/notices/hangzhou-east", f"{NEWS}hangzhou-east-closed"],
        ),
        ("Hangzhou East closed", [f"{NEWS}hangzhou-east-closed", f"{RAIL}/notices/hangzhou-east"]),
    ],
    ids=["notice first", "news first"],
)
def test_each_source_once_and_in_order(answer, question, pages):
    ask(answer, question, [NEWS, RAIL]).part("sources", lambda got: got.sources).equals(
        pages, tip="Citations are annotations on the text block. Each page here is cited twice."
    )


@step(3)
def test_an_answer_from_memory(answer):
    ask(answer, "Is there a piano?", [RAIL], RELUCTANT).raises(
        answer.Unsourced, tip="This model chose not to search. Offering a tool does not make a model use it."
    )


@step(3)
def test_a_search_that_found_nothing(answer):
    ask(answer, "When does the metro close?", [FORUM]).raises(
        answer.Unsourced, tip="A search ran, and the reply still cites nothing. Go by the citations."
    )
