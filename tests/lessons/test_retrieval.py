"""The retriever that chapter 9 teaches, and the benchmark that measures it and chapter 13's."""

import json
import runpy
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcourse.course.catalog import course_root
from toolcourse.kit import tool_catalog


@pytest.fixture(scope="module")
def benchmark():
    return SimpleNamespace(**runpy.run_path(str(course_root() / "benchmarks/retrieval.py")))


@pytest.fixture(scope="module")
def lesson(benchmark):
    return benchmark.load_lesson()


def data(*queries):
    tools = [
        {"name": name, "description": text, "parameters": {"type": "object", "properties": {}}}
        for name, text in [("getFare", "票价"), ("get_delay", "晚点")]
    ]
    return json.dumps({"tools": tools, "queries": [{"query": q, "gold": gold} for q, gold in queries]})


def test_the_page_has_the_current_figures(benchmark, capsys):
    benchmark.main([])
    page = (course_root() / "site/about/retrieval.md").read_text(encoding="utf-8")
    rows = capsys.readouterr().out.splitlines()
    assert len(rows) == 14
    assert [row for row in rows if row not in page] == []


def test_a_data_file_is_measured_with_keywords_and_says_how_to_add_meaning(benchmark, tmp_path, capsys):
    path = tmp_path / "票.json"
    queries = [("fare", "getFare"), ("晚点了吗", "get_delay"), ("get fare", "get_delay"), ("?", "getFare")]
    path.write_text(data(*queries), encoding="utf-8")
    *_, default, ours = benchmark.table(benchmark.file_set(path))
    assert default.startswith("| 票.json | 2 | 4 | default | 25.0% | 50.0% |")
    assert ours.startswith("| 票.json | 2 | 4 | lesson | 50.0% | 75.0% |")
    assert "course model --embeddings" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "could not be read"),
        ("not JSON", "Invalid JSON"),
        ('{"queries": []}', "In tools: Field required"),
        (data(), "In queries"),
        (data(("fare", "get_price")), "name no tool: get_price"),
    ],
    ids=["missing", "not JSON", "no tools", "no queries", "unknown label"],
)
def test_a_bad_data_file_is_explained(benchmark, tmp_path, capsys, content, cause):
    path = tmp_path / "data.json"
    if content:
        path.write_text(content, encoding="utf-8")
    with pytest.raises(SystemExit, match="2"):
        benchmark.main([str(path)])
    assert cause in capsys.readouterr().err


def test_names_are_split_in_every_style(lesson):
    for name in ["get_pdf_text", "getPDFText", "Get-PDF-text"]:
        assert lesson.terms(name) == ["get", "pdf", "text"]


@pytest.fixture(scope="module")
def tools():
    return tool_catalog.tools()[:20]


PIECES = ["train", "Fare", "G87", "晚", "点", "列车", "é", "🚄", "？", " ", "_", "\n", "zzz"]


@given(query=st.lists(st.sampled_from(PIECES), max_size=4).map("".join), k=st.integers(1, 7))
def test_any_query_gets_the_best_tools_that_share_a_term(lesson, tools, query, k):
    sharing = {t.name for t in tools if set(lesson.terms(query)) & set(lesson.terms(lesson.text_of(t)))}
    hits = lesson.BilingualRetriever(k).retrieve(query, tools, None)
    assert len(hits) == min(k, len(sharing))
    assert {hit.tool.name for hit in hits} <= sharing
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_one_retriever_follows_a_changing_catalog(lesson):
    retriever, tools = lesson.BilingualRetriever(k=1), tool_catalog.tools()
    for offered in (tools, tools[::-1]):
        assert retriever.retrieve("母婴室", offered, None)[0].tool.name == "find_nursing_room"
    assert retriever.retrieve("母婴室", [], None) == []
