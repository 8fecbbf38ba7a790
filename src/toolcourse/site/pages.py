"""Generate the site's files and navigation from the course. Nothing here depends on a site builder."""

import ast
import json
import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import jinja2

from toolcourse.bundles import example
from toolcourse.course import catalog
from toolcourse.course.catalog import Chapter, Exercise, Lesson
from toolcourse.course.cell_outputs import TRACE
from toolcourse.course.mistakes.page import with_entries
from toolcourse.errors import CourseError
from toolcourse.files import fingerprint
from toolcourse.site import notebooks, prose, runtime
from toolcourse.site.addresses import Addresses, page_of, relative, served_at
from toolcourse.site.navigation import OVERVIEW, OVERVIEW_TITLE, navigation, reading_order

NOT_PAGES = ("npm", "overrides")  # folders of site/


@dataclass(frozen=True)
class Site:
    files: dict[str, bytes | Path]  # to add to site/, or to take the place of what is there
    nav: list[Any]


def generate(root: Path, bundle: Path | None = None, source_url: str = "") -> Site:
    """The reading site; and, given a built `bundle`, diagrams and the in-page grader too."""
    writer = _Writer(root, source_url)
    for chapter in writer.chapters:
        writer.chapter(chapter)
    writer.files[OVERVIEW] = writer.render("overview", OVERVIEW).encode()
    paths = (path.relative_to(root / "site") for path in (root / "site").rglob("*.md"))
    written = [path.as_posix() for path in paths if path.parts[0] not in NOT_PAGES]
    for page in written:
        writer.hand_written(page)
    published = runtime.publish(bundle, writer.exercises) if bundle else None
    facts = {
        "exercises": {exercise.id: _facts(exercise) for exercise in writer.exercises},
        "built": published and published.manifest,
    }
    script = "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in facts.items())
    files = {**writer.files, **writer.addresses.attachments, "assets/js/catalog.js": script.encode()}
    nav = navigation(writer.chapters, writer.exercises, written)
    return Site(files | (published.files if published else {}), nav)


def _facts(exercise: Exercise) -> dict[str, Any]:
    """What every page's scripts know about an exercise. A score holds only for the checks that gave it."""
    return {
        "url": served_at(page_of(exercise)),
        "points": exercise.points,
        "checks": fingerprint((exercise.root / exercise.checks).read_bytes())[:10],
        "inPage": not exercise.local_only,
    }


class _Writer:
    def __init__(self, root: Path, source_url: str) -> None:
        self.root = root
        self.chapters = [each for each in catalog.chapters(root) if (root / each.opening).is_file()]
        folders = {chapter.folder for chapter in self.chapters}
        self.exercises = [each for each in catalog.exercises(root) if each.folder in folders]
        self.order: list[Chapter | Lesson | Exercise] = []
        for chapter in self.chapters:
            self.order += [chapter, *reading_order(chapter, self.exercises)]
        self.quiz_ids: set[str] = set()
        self.files: dict[str, bytes | Path] = {}
        self.lessons: dict[Lesson, notebooks.Converted] = {}
        pages = {"chapters": OVERVIEW, "exercises": OVERVIEW, f"site/{OVERVIEW}": OVERVIEW}
        for chapter in self.chapters:
            pages |= dict.fromkeys([str(chapter.opening), str(chapter.opening.parent)], page_of(chapter))
            pages |= {str(lesson.path): page_of(lesson) for lesson in chapter.lessons}
        for exercise in self.exercises:
            pages |= dict.fromkeys([str(exercise.stub), str(exercise.solution)], page_of(exercise))
        self.addresses = Addresses(root, pages, source_url)
        self.templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__), undefined=jinja2.StrictUndefined, trim_blocks=True
        )
        self.templates.filters.update(
            fenced=prose.fenced, plain=prose.from_plain, label=prose.label, points=prose.points
        )
        self.templates.tests.update(lesson=lambda item: isinstance(item, Lesson))

    def render(self, template: str, page: str, **values: Any) -> str:
        return self.templates.get_template(f"{template}.md.jinja").render(
            chapters=self.chapters,
            exercises=self.exercises,
            lessons=self.lessons,
            contents=partial(reading_order, exercises=self.exercises),
            link=lambda item: relative(page_of(item), page),
            **values,
        )

    def chapter(self, chapter: Chapter) -> None:
        for item in reading_order(chapter, self.exercises):
            text = self._lesson(item, chapter) if isinstance(item, Lesson) else self._exercise(item, chapter)
            self.files[page_of(item)] = text.encode()
        page = page_of(chapter)
        opening = self.addresses.rewrite(self._read(chapter.opening), chapter.opening, page)
        self.files[page] = self.render("chapter", page, chapter=chapter, opening=opening).encode()

    def hand_written(self, page: str) -> None:
        source = PurePosixPath("site", page)
        text = self.addresses.rewrite(with_entries(self._read(source)), source, page)
        parts: dict[str, Callable[[], str]] = {
            "<!-- chapters -->": lambda: self.render("cards", page),
            "<!-- conversation -->": self._conversation,
            "<!-- example download -->": lambda: self._example_download(page),
        }
        for marker, write in parts.items():
            if marker in text:
                text = text.replace(marker, write())
        self.files[page] = text.encode()

    def _lesson(self, lesson: Lesson, chapter: Chapter) -> str:
        page = page_of(lesson)
        converted = notebooks.convert(lesson, partial(self.addresses.rewrite, source=lesson.path, page=page))
        for question in converted.questions:
            if question.id in self.quiz_ids:
                raise CourseError(f"{lesson.path}: the quiz_id '{question.id}' is taken. Choose another.")
            self.quiz_ids.add(question.id)
        self.lessons[lesson] = converted
        self.files[str(lesson.path)] = self.root / lesson.path
        self.files |= {str(lesson.path.with_name(name)): data for name, data in converted.pictures.items()}
        return self.render("lesson", page, chapter=chapter, lesson=lesson, blocks=converted.blocks)

    def _exercise(self, exercise: Exercise, chapter: Chapter) -> str:
        # The page shows the task above the code, so the listings leave the docstring out.
        task_lines = ast.parse(exercise.stub_source).body[0].end_lineno or 0
        stub, answer = (
            "\n".join(source.split("\n")[task_lines:]).strip()
            for source in (exercise.stub_source, exercise.answer_source)
        )
        values = {"exercise": exercise, "stub": stub, "answer": answer, "task_lines": task_lines}
        next_title, next_page = self._after(exercise)
        next_address = posixpath.relpath(served_at(next_page), served_at(page_of(exercise))) + "/"
        values |= {"next_title": next_title, "next_address": next_address}
        return self.render("exercise", page_of(exercise), chapter=chapter, **values)

    def _after(self, exercise: Exercise) -> tuple[str, str]:
        """The title and the page of what follows an exercise."""
        following = self.order[self.order.index(exercise) + 1 :]
        return (following[0].title, page_of(following[0])) if following else (OVERVIEW_TITLE, OVERVIEW)

    def _conversation(self) -> str:
        """For the home page: the first agent run of chapter 1's last lesson, as its notebook stores it."""
        blocks = self.lessons[self.chapters[0].lessons[-1]].blocks
        return next((block for block in blocks if block.startswith(TRACE)), "")

    def _example_download(self, page: str) -> str:
        archive = f"{example.NAME}.zip"
        self.files[archive] = example.example_zip(self.root)
        return f"[Download {archive}]({relative(archive, page)}){{ .md-button }}"

    def _read(self, path: PurePosixPath) -> str:
        return (self.root / path).read_text(encoding="utf-8-sig")
