"""The entries of the error index, as Markdown for the marked place in site/reference/errors.md."""

from toolcourse.course import catalog
from toolcourse.course.mistakes import Mistake, topics

MARKER = "<!-- error index -->"


def with_entries(page: str) -> str:
    if MARKER not in page:
        return page
    chapters = {chapter.number: chapter for chapter in catalog.chapters()}
    sections = []
    for topic, mistakes in topics().items():
        sections.append(f"## {topic}")
        sections += [_entry(mistake, chapters) for mistake in mistakes]
    return page.replace(MARKER, "\n\n".join(sections))


def _entry(mistake: Mistake, chapters: dict[int, catalog.Chapter]) -> str:
    symptom = "The message includes:" if mistake.loud else "There is no error. The example below prints:"
    paragraphs = [
        f"### {mistake.title}",
        f"{symptom}\n\n```text\n{mistake.gives}\n```",
        f"**Cause.** {mistake.cause}",
        f"**Fix.** {mistake.fix}",
        f"```diff\n{mistake.example}```",
    ]
    if place := mistake.taught_in:
        lesson = chapters[place.chapter].lessons[place.lesson - 1]
        link = f"[{place.section}](../../{lesson.path}#{place.anchor})"
        paragraphs.append(f"Taught in lesson {place.chapter}.{place.lesson}, under {link}.")
    return "\n\n".join(paragraphs)
