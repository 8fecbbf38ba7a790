"""The entries of the error index, as Markdown for site/reference/errors.md."""

from toolcourse import catalog
from toolcourse.mistakes import Mistake, topics


def markdown() -> str:
    chapters = {chapter.number: chapter for chapter in catalog.chapters()}
    sections = []
    for topic, mistakes in topics().items():
        sections.append(f"## {topic}")
        sections += [_entry(mistake, chapters) for mistake in mistakes]
    return "\n\n".join(sections)


def _entry(mistake: Mistake, chapters: dict[int, catalog.Chapter]) -> str:
    chapter, number = mistake.lesson
    lessons = chapters[chapter].lessons if chapter in chapters else []
    taught = (
        f"[{lessons[number - 1].title}](../../{lessons[number - 1].path})" if len(lessons) >= number else ""
    )
    symptom = "The message includes:" if mistake.loud else "There is no error. The example below prints:"
    return "\n\n".join(
        [
            f"### {mistake.title}",
            f"{symptom}\n\n```text\n{mistake.gives}\n```",
            f"**Cause.** {mistake.cause}",
            f"**Fix.** {mistake.fix}",
            f"```diff\n{mistake.example}```",
            f"Taught in chapter {chapter}, {taught}.",
        ]
    )
