from langchain.agents.middleware.tool_search import SearchHit
from langchain_core.tools import StructuredTool

from toolcourse.kit.checks import attempt, step


def hit(name, score, source):
    return SearchHit(StructuredTool(name=name, description=f"From search {source}.", args_schema={}), score)


def scores_in(hits):
    return [(each.tool.name, round(each.score, 4)) for each in hits]


def expect_blend(answer, searches, k, expected, tip):
    def observe():
        given = [
            (weight, [hit(name, score, source) for name, score in scores.items()])
            for source, (weight, scores) in enumerate(searches)
        ]
        return scores_in(answer.blend(given, k)), [scores_in(hits) for _, hits in given]

    outcome = attempt(f"blend({searches}, k={k})", observe)
    outcome = outcome.if_raised(ZeroDivisionError, "One of these searches has no gap between its scores.")
    outcome = outcome.if_raised(ValueError, "One of these searches found nothing.", saying="empty")
    outcome.part("hits", lambda seen: seen[0]).equals(expected, tip)
    outcome.part("the lists that were given", lambda seen: seen[1]).equals(
        [list(scores.items()) for _, scores in searches],
        "They belong to the caller, so leave them as they are.",
    )


@step(1)
def test_each_search_is_rescaled_and_weighted(answer):
    meaning = {"taxi": 0.7, "lockers": 0.9, "meals": 0.5, "porter": 0.8}
    words = {"porter": 22, "meals": 7, "taxi": 12, "lockers": 2}
    tip = "Take away a search's lowest score, and divide by the gap up to its highest. Cut to `k` last."
    expect_blend(
        answer, [(0.6, meaning), (0.4, words)], 3, [("porter", 0.85), ("lockers", 0.6), ("taxi", 0.5)], tip
    )
    expect_blend(answer, [(0.6, meaning), (0.4, words)], 1, [("porter", 0.85)], tip)
    three = [(2, {"a": -3, "b": -1, "c": -2}), (1, {"a": 9, "b": 1, "c": 5}), (4, {"a": 0, "b": 1, "c": 4})]
    tip = "There are three searches here, and the weights are used as they are."
    expect_blend(answer, three, 5, [("c", 5.5), ("b", 3.0), ("a", 1.0)], tip)


@step(2)
def test_a_search_may_list_only_some_tools(answer):
    searches = [(0.5, {"taxi": 0.9, "meals": 0.5, "hotel": 0.6}), (0.1, {}), (0.4, {"porter": 8, "taxi": 4})]
    expected = [("taxi", 0.5), ("porter", 0.4), ("hotel", 0.125), ("meals", 0.0)]
    tip = "Rescale over the hits that a search lists. A tool that any search lists takes part."
    expect_blend(answer, searches, 5, expected, tip)
    expect_blend(answer, [(0.5, {}), (0.5, {})], 5, [], "Nothing was found.")


@step(3)
def test_equal_scores(answer):
    searches = [(0.25, {"taxi": 0.9, "meals": 0.5}), (0.75, {"meals": 6})]
    expect_blend(answer, searches, 2, [("meals", 0.75), ("taxi", 0.25)], "A search's only hit becomes 1.")
    searches = [(0.5, {"taxi": 0, "hotel": 0, "porter": 0}), (0.5, {"meals": 4, "bus": 1})]
    expected = [("hotel", 0.5), ("meals", 0.5), ("porter", 0.5)]
    expect_blend(answer, searches, 3, expected, "Four tools tie at 0.5, so their names decide, from a to z.")
