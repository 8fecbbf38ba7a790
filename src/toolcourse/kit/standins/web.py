"""The small web that the search stand-ins search. Every page, and everything that it says, is sample data."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeVar
from urllib.parse import urlsplit

T = TypeVar("T")
TOO_COMMON = {"and", "any", "are", "can", "for", "from", "how", "much", "the", "there", "what", "with"}


@dataclass(frozen=True)
class Page:
    url: str
    published: date
    title: str
    snippet: str  # what a search result shows
    rest: str  # what only a reader of the whole page sees

    @property
    def text(self) -> str:
        return f"{self.snippet} {self.rest}"

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    def is_on(self, domains: Iterable[str]) -> bool:
        return any(f".{self.host}".endswith(f".{domain}") for domain in domains)


PAGES = [
    Page(
        "https://news.example/hangzhou-east-closed",
        date(2024, 6, 3),
        "Hangzhou East station closed",
        "Hangzhou East station is closed today after a storm.",
        "Tickets will be refunded in full.",
    ),
    Page(
        "https://rail.example/notices/hangzhou-east",
        date(2027, 3, 11),
        "Engineering work at Hangzhou East",
        "Hangzhou East station is open as usual, but on 15 March all trains leave from platforms 1 to 8.",
        "The lift to platforms 5 and 6 will be out of service, so ask at the desk for a ramp.",
    ),
    Page(
        "https://news.example/hangzhou-metro",
        date(2027, 3, 1),
        "Hangzhou metro to run later",
        "Hangzhou metro line 1 will run until midnight from April.",
        "The other lines keep their present hours.",
    ),
    Page(
        "https://rail.example/luggage",
        date(2026, 11, 2),
        "Luggage rules",
        "Each adult may take 20 kg of luggage on a train.",
        "A folding bicycle counts as luggage if it is packed in a bag.",
    ),
    Page(
        "https://forum.example/luggage",
        date(2025, 8, 19),
        "Nobody weighs luggage",
        "Take all the luggage you like, because nobody checks.",
        "At least nobody checked mine.",
    ),
    Page(
        "https://news.example/suzhou-gardens",
        date(2027, 3, 9),
        "Extra trains to Suzhou",
        "Six extra trains will run from Shanghai to Suzhou each weekend in spring.",
        "Seats go on sale 15 days ahead.",
    ),
    Page(
        "https://rail.example/zh/notices/xian-north",
        date(2027, 3, 10),
        "西安北站南广场施工",
        "西安北站南广场3月20日起封闭施工，请从北广场进站。",
        "施工预计持续两周。",
    ),
]


def search(query: str, domains: Sequence[str] = ()) -> list[tuple[Page, float]]:
    """The pages that match, best first, each with its score. With `domains`, only pages on those."""
    pages = [page for page in PAGES if not domains or page.is_on(domains)]
    return ranked(query, pages, lambda page: f"{page.title} {page.text}")


def ranked(query: str, items: Iterable[T], text_of: Callable[[T], str]) -> list[tuple[T, float]]:
    """Score each item by the share of the query's terms that its text has. Ties keep their order."""
    wanted = _terms(query)
    shared = [(item, len(wanted & _terms(text_of(item)))) for item in items]
    scored = [(item, round(count / len(wanted), 2)) for item, count in shared if count]
    return sorted(scored, key=lambda pair: -pair[1])


def with_every_term(query: str, items: Iterable[T], text_of: Callable[[T], str]) -> list[T]:
    """The items whose text has all of the query's terms, in their own order."""
    return [item for item, score in ranked(query, items, text_of) if score == 1]


def _terms(text: str) -> set[str]:
    # Chinese has no spaces, so each pair of neighbouring characters counts as a word.
    words = re.findall(r"[a-z]{3,}", text.lower()) + re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)
    return set(words) - TOO_COMMON
