"""The site's navigation, from the chapters and hand-written pages that exist."""

from collections.abc import Collection, Sequence
from typing import Any

from toolcourse.course.catalog import Chapter, Exercise, Lesson
from toolcourse.site.addresses import page_of
from toolcourse.site.prose import label

OVERVIEW = "progress.md"
OVERVIEW_TITLE = "Contents and progress"
SECTIONS = {"reference": "Reference", "instructors": "For instructors", "about": "About"}
LEADING = ["index", "cheat-sheet", "errors", "commands", "live-model", "migration"]  # the rest go by name


def reading_order(chapter: Chapter, exercises: Sequence[Exercise]) -> list[Lesson | Exercise]:
    """Each lesson, followed by the exercises that practise it."""
    own = [exercise for exercise in exercises if exercise.folder == chapter.folder]
    order: list[Lesson | Exercise] = []
    for lesson in chapter.lessons:
        order += [lesson, *(exercise for exercise in own if exercise.lesson == lesson)]
    return order + [exercise for exercise in own if exercise not in order]


def navigation(
    chapters: Sequence[Chapter], exercises: Sequence[Exercise], written: Collection[str]
) -> list[Any]:
    course: list[Any] = [{OVERVIEW_TITLE: OVERVIEW}]
    for chapter in chapters:
        entries = [
            {label(item.title) if isinstance(item, Lesson) else f"Exercise: {item.id}": page_of(item)}
            for item in reading_order(chapter, exercises)
        ]
        course.append({f"{chapter.number}. {label(chapter.title)}": [page_of(chapter), *entries]})
    tabs: dict[str, Any] = {"Home": "index.md"}
    if "getting-started.md" in written:
        tabs["Getting started"] = "getting-started.md"
    tabs["Course"] = course
    for page in sorted(set(written) - {"index.md", "getting-started.md"}, key=_rank):
        tabs.setdefault(SECTIONS.get(page.partition("/")[0], "About"), []).append(page)
    return [{title: content} for title, content in tabs.items()]


def _rank(page: str) -> tuple[int, int, str]:
    folder, _, name = page.removesuffix(".md").rpartition("/")
    return [*SECTIONS, folder].index(folder), [*LEADING, name].index(name), name
