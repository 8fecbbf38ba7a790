"""Chapter 6's picture tool, taken from the lesson itself, against a real vision model.

    COURSE_VISION_MODEL=openai:gpt-5.4-mini pytest --live tests/lessons/test_picture_reader.py

Set COURSE_VISION_BASE_URL too for a server other than the provider's own. Both may be in `.env`.
"""

import os

import pytest
from langchain.chat_models import init_chat_model

from toolcourse.authoring.cells import run_lesson
from toolcourse.course.catalog import course_root
from toolcourse.course.environment import load_settings

CHAPTER = course_root() / "chapters" / "06_modifying_tools"


@pytest.fixture
def vision(monkeypatch):
    # On a copy, so that neither this change nor the contents of .env reach other tests.
    monkeypatch.setattr(os, "environ", os.environ.copy())
    del os.environ["COURSE_OFFLINE"]
    load_settings()
    if not (name := os.environ.get("COURSE_VISION_MODEL")):
        pytest.skip("set COURSE_VISION_MODEL to a model that accepts images")
    return init_chat_model(name, base_url=os.environ.get("COURSE_VISION_BASE_URL"))


@pytest.fixture
def lesson(monkeypatch):
    """The names that the lesson has defined by the time it has `make_reader`."""
    monkeypatch.chdir(CHAPTER)
    return run_lesson("06_*/03_*.ipynb", until="make_reader")


@pytest.mark.live
@pytest.mark.parametrize(("picture", "seat"), [("ticket", "12A"), ("exam_sheet", "27")])
def test_one_question_gets_each_pictures_own_answer(vision, lesson, picture, seat):
    reader = lesson.make_reader(vision, [getattr(lesson, picture)])
    assert seat in reader.invoke({"question": "What is the seat number?"}).upper()
