"""The real ChatQwen and ChatOpenAI against the stand-ins for their providers' own search."""

import openai
import pytest
from langchain_openai import ChatOpenAI
from langchain_qwq import ChatQwen
from openai.types.responses import Response

from toolcourse.kit.standins import SAMPLE_KEY, client_for
from toolcourse.kit.standins.openai_search import OpenAISearchService
from toolcourse.kit.standins.provider_search import FROM_MEMORY, NOTHING_FOUND
from toolcourse.kit.standins.qwen import QwenService

BASE = "http://provider.invalid/v1"
SEARCH = {"enable_search": True}
EXTRACT = SEARCH | {"search_options": {"search_strategy": "agent_max"}}
WEB_SEARCH = {"type": "web_search"}


def connect(kind, service, key=SAMPLE_KEY, **options):
    client = client_for(service)
    return kind(model="sample", api_key=key, base_url=BASE, http_client=client, max_retries=0, **options)


def qwen(**options):
    return connect(ChatQwen, QwenService(), **options)


def test_qwen_searches_only_when_told_to():
    assert qwen().invoke("luggage").text == FROM_MEMORY
    assert qwen(extra_body=SEARCH).invoke("luggage").text.endswith("20 kg of luggage on a train.")
    assert qwen(extra_body=SEARCH).invoke("piano").text == NOTHING_FOUND


def test_the_extractor_reads_the_page_that_is_named():
    model = qwen(extra_body=EXTRACT, enable_thinking=True, streaming=True)
    assert model.invoke("Read https://forum.example/luggage").text.endswith("nobody checked mine.")
    with pytest.raises(openai.BadRequestError, match="does not support tools"):
        model.bind_tools([{"name": "fare", "parameters": {}}]).invoke("luggage")


@pytest.mark.parametrize(
    ("options", "words"),
    [({"streaming": True}, "enable_thinking"), ({"enable_thinking": True}, "Non-streaming")],
)
def test_the_extractor_needs_thinking_and_streaming(options, words):
    with pytest.raises(openai.BadRequestError, match=words):
        qwen(extra_body=EXTRACT, **options).invoke("luggage")


def test_a_response_fits_the_openai_package_and_its_citations_fit_its_text():
    client = client_for(OpenAISearchService(), headers={"Authorization": f"Bearer {SAMPLE_KEY}"})
    body = client.post(f"{BASE}/responses", json={"model": "m", "input": "luggage", "tools": [WEB_SEARCH]})
    [content] = Response.model_validate(body.json()).output[1].content
    pages = [
        ("rail.example", "https://rail.example/luggage"),
        ("forum.example", "https://forum.example/luggage"),
    ]
    links = [f"([{host}]({url}))" for host, url in pages for _ in range(2)]
    assert [content.text[a.start_index : a.end_index] for a in content.annotations] == links
    assert content.text.startswith(f"Each adult may take 20 kg of luggage on a train. {links[0]}")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"allowed_domains": ["rail.example"]}, "Unknown parameter: 'tools[0].allowed_domains'"),
        ({"filters": {"domains": ["rail.example"]}}, "Unknown parameter: 'tools[0].filters.domains'"),
        ({"type": "web_search_preview", "filters": {}}, "Unknown parameter: 'tools[0].filters'"),
        ({"filters": {"allowed_domains": "rail.example"}}, "array of strings"),
        ({"filters": {"allowed_domains": ["https://rail.example"]}}, "prefix"),
        ({"filters": {"allowed_domains": ["rail.example"] * 101}}, "at most 100"),
        ({"search_context_size": "huge"}, "search_context_size"),
    ],
)
def test_bad_search_settings(settings, words):
    with pytest.raises(openai.BadRequestError) as caught:
        connect(ChatOpenAI, OpenAISearchService()).bind_tools([WEB_SEARCH | settings]).invoke("luggage")
    assert words in caught.value.body["message"]


def test_other_ways_to_search():
    model = connect(ChatOpenAI, OpenAISearchService())
    assert "nobody" in model.bind_tools([{"type": "web_search_preview"}]).invoke("luggage").text
    blocking = WEB_SEARCH | {"filters": {"blocked_domains": ["forum.example"]}}
    assert "nobody" not in model.bind_tools([blocking]).invoke("luggage").text


def test_openai_refuses_qwens_switch():
    model = connect(ChatOpenAI, OpenAISearchService(), extra_body=SEARCH, use_responses_api=True)
    with pytest.raises(openai.BadRequestError, match="enable_search"):
        model.invoke("luggage")


def test_allowed_domains():
    model = connect(ChatOpenAI, OpenAISearchService())
    bound = model.bind_tools([WEB_SEARCH | {"filters": {"allowed_domains": ["forum.example"]}}])
    cited = bound.invoke("luggage").content_blocks[-1]["annotations"]
    assert {each["url"] for each in cited} == {"https://forum.example/luggage"}
    assert bound.invoke("metro").text == NOTHING_FOUND


def test_a_model_may_choose_not_to_search():
    model = connect(ChatOpenAI, OpenAISearchService(eager=False))
    assert model.bind_tools([WEB_SEARCH]).invoke("luggage").text == FROM_MEMORY
    assert "20 kg" in model.bind_tools([WEB_SEARCH], tool_choice="required").invoke("luggage").text


@pytest.mark.parametrize(("kind", "service"), [(ChatQwen, QwenService), (ChatOpenAI, OpenAISearchService)])
def test_key_and_quota(kind, service):
    with pytest.raises(openai.AuthenticationError):
        connect(kind, service(), key="other").invoke("luggage")
    with pytest.raises(openai.RateLimitError):
        connect(kind, service(quota=0)).invoke("luggage")
