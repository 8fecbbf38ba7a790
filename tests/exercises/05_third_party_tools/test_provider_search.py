import json

import httpx
import openai.resources.chat.chat  # the client imports these two late; here they are loaded only once
import openai.resources.responses.responses  # noqa: F401
import pytest
from langchain_openai import ChatOpenAI

from toolcourse.kit.checks import attempt, step
from toolcourse.kit.standins import SAMPLE_KEY, async_client_for, client_for
from toolcourse.kit.standins.openai_search import OpenAISearchService

RAIL, FORUM, NEWS = "https://rail.example", "http://forum.example/travel/", "https://news.example/"
NOTICE, CLOSED = f"{RAIL}/notices/hangzhou-east", f"{NEWS}hangzhou-east-closed"


def ask(answer, question, sites, service):
    def with_a_model():
        model = ChatOpenAI(
            model="sample",
            base_url="http://provider.invalid/v1",
            api_key=SAMPLE_KEY,
            http_client=client_for(service),
            http_async_client=async_client_for(service),
            openai_proxy=None,
            use_responses_api=True,
            max_retries=0,
        )
        return answer.ask_the_web(model, question, sites)

    return attempt(f"ask_the_web(model, {question!r}, {sites!r})", with_a_model)


def replying(*parts):
    """A provider that searches, and replies with these parts. Each is a text and the pages that it cites."""

    def provider(request):
        body = OpenAISearchService()(request).json()
        if "output" in body:
            body["output"][-1]["content"] = [output_text(text, urls) for text, urls in parts]
        return httpx.Response(200 if "output" in body else 400, json=body)

    return provider


def output_text(text, urls):
    span = {"type": "url_citation", "title": "Notices", "start_index": 0, "end_index": len(text)}
    return {"type": "output_text", "text": text, "annotations": [span | {"url": url} for url in urls]}


def allowed_domains(service):
    """What each request confined its search to."""
    searches = [tool for request in service.requests for tool in json.loads(request.content).get("tools", [])]
    return sorted(
        {tuple(sorted(set(tool.get("filters", {}).get("allowed_domains", [])))) for tool in searches}
    )


@step(1)
@pytest.mark.parametrize(
    ("sites", "hosts", "words"),
    [
        ([f"{RAIL}/rules?lang=en", "https://shop.example:8443"], ("rail.example", "shop.example"), "20 kg"),
        (["https://help.rail.example/", FORUM], ("forum.example", "help.rail.example"), "nobody checks"),
    ],
    ids=["rail", "forum"],
)
def test_only_the_given_sites_are_searched(answer, sites, hosts, words):
    service = OpenAISearchService()
    asked = ask(answer, "How much luggage?", sites, service)
    tip = f"The sites' host names are {' and '.join(hosts)}, and one of them has a page about this."
    asked = asked.if_raised(answer.Unsourced, tip)
    asked.part("allowed_domains of the searches", lambda _: allowed_domains(service)).equals(
        [hosts], tip="Give the `web_search` tool the host names as the `allowed_domains` of its `filters`."
    )
    text = asked.part("text", lambda got: got.text)
    text.satisfies(lambda got: not isinstance(got, list), "a string", "`content` is a list here. Use `text`.")
    text.contains(words).lacks("annotations")


@step(1)
def test_a_reply_in_two_parts(answer):
    provider = replying(("It is open. ", [NOTICE]), ("It was closed once.", [CLOSED]))
    ask(answer, "Is it open?", [RAIL, NEWS], provider).part("text", lambda got: got.text).contains(
        "It is open.", "It was closed once.", tip="This reply has two text blocks."
    )


@step(2)
def test_each_source_once_and_in_order(answer):
    asked = ask(answer, "Hangzhou East closed", [RAIL, NEWS], OpenAISearchService())
    asked.part("sources", lambda got: list(got.sources)).equals(
        [CLOSED, NOTICE], tip="Citations are annotations on a text block. Each page here is cited twice."
    )


@step(2)
def test_sources_come_from_every_part(answer):
    luggage = f"{RAIL}/luggage"
    provider = replying(("One. ", [NOTICE, CLOSED]), (f"Try {RAIL}/faq. ", []), ("Two.", [luggage, NOTICE]))
    ask(answer, "Is it open?", [RAIL, NEWS], provider).part("sources", lambda got: list(got.sources)).equals(
        [NOTICE, CLOSED, luggage],
        tip="There are three text blocks. The pages share a title, and one address is named but not cited.",
    )


@step(3)
def test_no_citation_means_no_answer(answer):
    for question, service, tip in [
        (
            "Is there a piano?",
            OpenAISearchService(eager=False),
            "Offering a tool does not make a model use it.",
        ),
        ("When does the metro close?", OpenAISearchService(), "A search ran, and the reply cites nothing."),
        ("Any rules?", replying((f"See [the rules]({FORUM}).", [])), "A link in the text is not a citation."),
    ]:
        ask(answer, question, [FORUM], service).raises(answer.Unsourced, tip)
