"""What every lesson has in common. nbval checks their outputs."""

import json
import re

import pytest

from toolcourse.course import catalog

LESSONS = [lesson for chapter in catalog.chapters() for lesson in chapter.lessons]
STUB_LINKS = {f"../../{each.stub}" for each in catalog.exercises()}  # a student may have removed the file
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.path.stem)


def cells(lesson, kind):
    notebook = json.loads((lesson.root / lesson.path).read_bytes())
    return [{**c, "source": "".join(c["source"])} for c in notebook["cells"] if c["cell_type"] == kind]


def prose(lesson):
    return "\n".join(cell["source"] for cell in cells(lesson, "markdown"))


@each_lesson
def test_outputs_are_compared_strictly_and_are_clean(lesson):
    for cell in cells(lesson, "code"):
        assert not re.search("nbval|raises-exception", f"{cell['metadata']}{cell['source']}", re.IGNORECASE)
        assert cell["execution_count"] or not cell["source"], "never run"
        for output in cell["outputs"]:
            assert output["output_type"] != "error" and output.get("name") != "stderr"
            shown = "".join(output.get("text") or output["data"]["text/plain"])
            assert not re.search(r"/(tmp|home|root|Users)/|site-packages| at 0x|127\.0\.0\.1:\d", shown)


@each_lesson
def test_links_lead_somewhere(lesson):
    for target in re.findall(r"\]\((?!https?:)([^)#\s]+)", prose(lesson)):
        assert target in STUB_LINKS or (lesson.root / lesson.path.parent / target).exists(), target


@each_lesson
def test_ends_with_what_to_remember_and_links_its_exercises(lesson):
    assert "## What to remember" in prose(lesson)
    for exercise in catalog.exercises():
        if exercise.lesson == lesson:
            assert f"(../../{exercise.stub})" in prose(lesson)


@each_lesson
def test_says_when_its_model_is_scripted(lesson):
    if any(re.search(r"chat_model\(|scripted_model\(", cell["source"]) for cell in cells(lesson, "code")):
        assert "script" in prose(lesson).replace("escript", "")


@pytest.mark.parametrize("chapter", catalog.chapters(), ids=lambda chapter: chapter.folder)
def test_chapter_has_an_opening_a_recap_and_a_quiz(chapter):
    assert "able to" in (chapter.root / chapter.opening).read_text(encoding="utf-8")
    assert "## Chapter recap" in prose(chapter.lessons[-1])
    quiz = [c for c in cells(chapter.lessons[-1], "markdown") if "quiz" in c["metadata"].get("tags", [])]
    assert len(quiz) >= 3
