"""The hybrid retriever that chapter 13 teaches."""

import pytest

from toolcourse.authoring.cells import run_lesson
from toolcourse.kit.embeddings import RecordedEmbeddings

pytestmark = pytest.mark.filterwarnings("ignore:.*in beta")


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("13_*/02_finding_tools_by_meaning.ipynb", tag="benchmarked")


def test_one_retriever_follows_a_changing_catalog(lesson):
    retriever, query = lesson.HybridRetriever(RecordedEmbeddings(), k=3), "How heavy can my suitcase be?"
    first, *_ = hits = retriever.retrieve(query, lesson.catalog, None)
    others = [each for each in lesson.catalog if each is not first.tool]
    assert len(hits) == 3
    assert first.tool not in [hit.tool for hit in retriever.retrieve(query, others, None)]
    assert [hit.tool for hit in retriever.retrieve(query, others[:1], None)] == others[:1]
    assert retriever.retrieve(query, [], None) == []


def test_a_query_with_no_keywords_favours_no_tool(lesson):
    assert set(lesson.keyword_scores("Где мой поезд?", lesson.catalog).values()) == {0}
