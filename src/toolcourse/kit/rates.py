"""How often something happened, with an interval, drawn as bars."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)  # 95% of a normal distribution is within this many standard deviations


def wilson(hits: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate. Unlike "give or take", it is still of use at 0% and 100%."""
    if total < 1 or not 0 <= hits <= total:
        raise ValueError(
            f"A rate needs at least one case and no more hits than cases, not {hits} of {total}."
        )
    centre = (hits + Z**2 / 2) / (total + Z**2)
    margin = Z * sqrt(hits * (total - hits) / total + Z**2 / 4) / (total + Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


@dataclass(frozen=True)
class Rate:
    hits: int
    total: int

    def __str__(self) -> str:
        low, high = wilson(self.hits, self.total)
        return f"{self.hits} of {self.total}, {self.hits / self.total:.0%} ({low:.0%} to {high:.0%})"


class Rates:
    """For each arm of a trial, the share of its outcomes that are true. A notebook draws it as bars."""

    def __init__(self, title: str, arms: Mapping[str, Iterable[bool]]) -> None:
        self.title = title
        self.arms = {name: _counted(name, list(outcomes)) for name, outcomes in arms.items()}

    def __repr__(self) -> str:
        rows = [f"{name}: {rate}" for name, rate in self.arms.items()]
        return "\n".join([f"{self.title} (95% intervals)", *rows])

    def _repr_html_(self) -> str:
        rows = "".join(_row(name, rate) for name, rate in self.arms.items())
        return (
            f'<div class="rates" style="max-width:34em"><b>{escape(self.title)}</b>{rows}'
            "<small>The brackets and the thin lines give 95% intervals.</small></div>"
        )


def _counted(name: str, outcomes: list[bool]) -> Rate:
    if not outcomes:
        raise ValueError(f"The arm {name!r} has no outcomes.")
    return Rate(sum(map(bool, outcomes)), len(outcomes))


def _row(name: str, rate: Rate) -> str:
    """The words go above the bar, which then has a whole phone's width. Notebooks need inline styles."""
    low, high = wilson(rate.hits, rate.total)
    alt = f"A bar at {rate.hits / rate.total:.0%}, with an interval from {low:.0%} to {high:.0%}."
    bar = f"height:100%;width:{rate.hits / rate.total:.1%};background:#3b82f699"
    line = f"position:absolute;top:5px;left:{low:.1%};width:{high - low:.1%};border-top:2px solid"
    return (
        '<div style="display:flex;flex-wrap:wrap;justify-content:space-between;gap:0 1em;margin-top:.4em">'
        f"<span>{escape(name)}</span><span>{rate}</span></div>"
        f'<div role="img" aria-label="{alt}" style="position:relative;height:12px;background:#8883">'
        f'<div style="{bar}"></div><div style="{line}"></div></div>'
    )
