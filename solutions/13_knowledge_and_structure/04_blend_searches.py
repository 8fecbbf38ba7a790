"""Blend any number of searches.

A colleague's `blend` adds up the scores of several retrievers, and the one with the largest numbers always
wins. Repair it. Each search is a pair: a weight, and a list of `SearchHit`s in any order. Tools are the same
if their names are. Return the best `k` as `SearchHit`s with their blended scores, best first, and change no
list given.

1. Rescale each search by itself, so that its lowest score becomes 0 and its highest 1. A tool's blended score
   is the sum of its rescaled scores, each times the weight of its search.
2. A search may list only some of the tools, or none. A tool gets 0 from a search that does not list it.
3. If all of a search's scores are equal, as when it has one hit, each of them becomes 1. Tools whose blended
   scores are equal come in the order of their names.

    0.8 for (lockers 0.9, taxi 0.7) and 0.2 for (taxi 12, lockers 3)  ->  lockers 0.8, taxi 0.2
"""

from collections import defaultdict

from langchain.agents.middleware.tool_search import SearchHit


# --- answer
def rescaled(score: float, scores: list[float]) -> float:
    lowest, highest = min(scores), max(scores)
    return (score - lowest) / (highest - lowest) if highest > lowest else 1.0


# --- end
def blend(searches: list[tuple[float, list[SearchHit]]], k: int) -> list[SearchHit]:
    tools, totals = {}, defaultdict(float)
    # --- answer
    for weight, hits in searches:
        scores = [hit.score for hit in hits]
        for hit in hits:
            tools[hit.tool.name] = hit.tool
            totals[hit.tool.name] += weight * rescaled(hit.score, scores)
    best = sorted(totals, key=lambda name: (-totals[name], name))[:k]
    # --- stub
    # for weight, hits in searches:
    #     for hit in hits:
    #         tools[hit.tool.name] = hit.tool
    #         totals[hit.tool.name] += weight * hit.score
    # best = sorted(totals, key=lambda name: -totals[name])[:k]
    # --- end
    return [SearchHit(tools[name], totals[name]) for name in best]
