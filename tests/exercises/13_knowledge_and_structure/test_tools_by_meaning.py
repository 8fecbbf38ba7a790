from langchain_core.embeddings import Embeddings
from langchain_core.tools import StructuredTool

from toolcourse.kit.checks import attempt, step

TOOL_VECTORS = {
    "lockers: Store luggage.": [4.0, 3.0],
    "taxi: Call a taxi.": [0.0, 50.0],
    "porter: Carry luggage.": [0.24, 0.07],
    "meals: Order a meal.": [-3.0, 4.0],
    "lockers: Closed for repairs.": [-4.0, -3.0],
    "hotel: Call a taxi.": [5.0, 12.0],
}
QUERY_VECTORS = {"suitcase": [2.0, 0.0], "a ride": [0.0, 0.5]}
LOCKERS, TAXI, PORTER, MEALS, CLOSED, HOTEL = TOOL_VECTORS


class Service(Embeddings):
    """A stand-in with two numbers to a vector. Another model's are these, swapped."""

    def __init__(self, swapped=False):
        self.requests, self.order = [], -1 if swapped else 1

    def embed_documents(self, texts):
        self.requests.append(sorted(texts))
        return [TOOL_VECTORS.get(text, [1.0, 1.0])[:: self.order] for text in texts]

    def embed_query(self, text):
        return QUERY_VECTORS.get(text, [1.0, 1.0])[:: self.order]


def searches(answer, k, *asked, swapped=False):
    """One retriever serves each (query, texts of tools) in turn. The tools are made anew for each search."""

    def observe():
        service, found, fresh = Service(swapped), [], []
        retriever = answer.MeaningRetriever(service, k=k)
        for query, texts in asked:
            specs = [text.split(": ") for text in texts]
            tools = [StructuredTool(name=name, description=text, args_schema={}) for name, text in specs]
            hits = retriever.retrieve(query, tools, None)
            found.append([(hit.tool.name, round(hit.score, 2)) for hit in hits])
            fresh += [any(hit.tool is each for each in tools) for hit in hits]
        return {"found": found, "requests": service.requests, "fresh": all(fresh)}

    story = ", then ".join(f"a search for {query!r} among {texts}" for query, texts in asked)
    return attempt(f"with k={k}, {story}", observe)


def expect_hits(outcome, expected, tip):
    outcome.part("the hits of each search", lambda seen: seen["found"]).equals(expected, tip)


@step(1)
def test_ranks_by_cosine(answer):
    tools = [LOCKERS, TAXI, PORTER, MEALS]
    expect_hits(
        searches(answer, 2, ("suitcase", tools), ("a ride", tools)),
        [[("porter", 0.96), ("lockers", 0.8)], [("taxi", 1.0), ("meals", 0.8)]],
        "These vectors have different lengths, the query's too. It goes through `embed_query`.",
    )
    expect_hits(
        searches(answer, 5, ("suitcase", [MEALS, TAXI, LOCKERS]), ("suitcase", []), swapped=True),
        [[("lockers", 0.8), ("taxi", 0.0), ("meals", -0.6)], []],
        "With fewer than `k` tools, all are hits, whatever they score. This retriever has its own model.",
    )


@step(1)
def test_tools_can_tie(answer):
    outcome = searches(answer, 2, ("suitcase", ["bus: Go.", "tram: Go."]))
    outcome.part("the hits, by name", lambda seen: sorted(seen["found"][0])).equals(
        [("bus", 0.71), ("tram", 0.71)], "These two have the same vector, and both are hits."
    )


@step(1)
def test_finds_only_the_tools_that_it_is_given(answer):
    expect_hits(
        searches(answer, 1, ("suitcase", [PORTER, LOCKERS]), ("suitcase", [TAXI, MEALS])),
        [[("porter", 0.96)], [("taxi", 0.0)]],
        "A tool from an earlier search is not a hit, and takes no place among the `k`.",
    )


@step(2)
def test_embeds_each_text_once(answer):
    catalogs = [[LOCKERS, TAXI], [TAXI, LOCKERS], [TAXI, PORTER, MEALS], [LOCKERS, MEALS], []]
    outcome = searches(answer, 2, *(("suitcase", tools) for tools in catalogs))
    outcome.part("the requests to embed_documents", lambda seen: seen["requests"]).equals(
        [[LOCKERS, TAXI], [MEALS, PORTER]], "Only the first search and the third have texts that are new."
    )


@step(3)
def test_follows_a_changed_description(answer):
    catalogs = [[LOCKERS, TAXI], [CLOSED, TAXI, HOTEL], [LOCKERS, TAXI]]
    outcome = searches(answer, 2, *(("suitcase", tools) for tools in catalogs))
    as_it_was = [("lockers", 0.8), ("taxi", 0.0)]
    expect_hits(
        outcome,
        [as_it_was, [("hotel", 0.38), ("taxi", 0.0)], as_it_was],
        "A vector belongs to the whole of `text_of(tool)`, and not to a name or a description alone.",
    )
    outcome.part("whether the hits hold this search's tools", lambda seen: seen["fresh"]).equals(
        True, "A tool with the same text may have been rebuilt for another user. Keep vectors, and not tools."
    )
