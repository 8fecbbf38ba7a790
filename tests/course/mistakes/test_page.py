"""An entry of the error index links to a section that is there."""

import json
import re

import pytest
from markdown.extensions.toc import slugify

from toolcourse.course import catalog
from toolcourse.course.mistakes import topics
from toolcourse.course.mistakes.page import MARKER, with_entries

CHAPTERS = {chapter.number: chapter for chapter in catalog.chapters()}
TAUGHT = {each.title: each.taught_in for mistakes in topics().values() for each in mistakes if each.taught_in}


def sections_of(place):
    """The text and code under each heading of the place's lesson."""
    lesson = CHAPTERS[place.chapter].lessons[place.lesson - 1]
    cells = json.loads((lesson.root / lesson.path).read_bytes())["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells)
    _, *parts = re.split(r"(?m)^## (.*)$", text)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.mark.parametrize("title", TAUGHT)
def test_the_section_exists_under_the_anchor_that_the_site_gives_it(title):
    place = TAUGHT[title]
    assert place.section in sections_of(place)
    assert place.anchor == slugify(place.section, "-")


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Two tools with one name", "the last replaces the first"),
        ("A runtime tool whose schema forbids extras", 'ConfigDict(extra="forbid")'),
        ("Sync middleware in an async run", "awrap_tool_call"),
    ],
)
def test_a_mistake_that_is_hard_to_guess_is_taught_where_its_link_leads(title, shown):
    place = TAUGHT[title]
    assert shown in sections_of(place)[place.section]


def test_the_page_links_the_taught_entries_and_no_others():
    page = with_entries(MARKER)
    assert page.count("Taught in lesson") == len(TAUGHT)
    assert "(../../chapters/08_mcp/02_real_servers.ipynb#two-tools-with-one-name)" in page
