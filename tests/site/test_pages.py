"""The reading site, which needs no Node and no browser."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
from html import unescape
from pathlib import PurePosixPath

import pytest
from markdown import markdown

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.site import bundle, export, libraries, notebooks, pages
from toolcourse.site.addresses import Addresses, page_of

ROOT = catalog.course_root()
ALT = 'Recall [%] of *top_k* and `__call__`, "k" <5 & 杭州'


def copy_course(to):
    """The course with no exercises/, where a student may have been, and with no built bundle."""
    for name in ["chapters", "solutions", "tests", "site", "src", "benchmarks", ".ci", ".github"]:
        shutil.copytree(ROOT / name, to / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in ROOT.iterdir():
        if path.is_file() and path.name != ".env":
            shutil.copy(path, to)
    return to


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = copy_course(tmp_path_factory.mktemp("course"))
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    done = subprocess.run(
        command, cwd=root, env={**os.environ, "PATH": ""}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return root / "_build"


def html_of(built, path):
    return (built / path.with_suffix("") / "index.html").read_text(encoding="utf-8")


def words(html):
    return " ".join(unescape(re.sub("<[^>]+>", "", html)).split())


def test_every_lesson_has_its_code_its_outputs_and_its_notebook(built):
    for lesson in (lesson for chapter in catalog.chapters() for lesson in chapter.lessons):
        notebook = (ROOT / lesson.path).read_bytes()
        assert (built / lesson.path).read_bytes() == notebook
        shown = words(html_of(built, lesson.path))
        for cell in (cell for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code"):
            for text in [cell["source"], *(output.get("text", "") for output in cell["outputs"])]:
                assert " ".join("".join(text).split()) in shown, lesson.path


def test_every_exercise_has_its_steps_its_folded_hints_and_its_command(built):
    for exercise in catalog.exercises():
        html = html_of(built, exercise.stub)
        steps = re.search('class="task">.*?<ol>(.*)</ol>.*?id="starter"', html, re.DOTALL)[1]
        assert steps.count("<li>") == exercise.points, exercise.id
        assert html.count('<details class="hint-step"') == sum(map(len, exercise.settings.hints.values()))
        assert f"course check {exercise.id}" in words(html)
        assert ('id="editor"' in html) == (not exercise.local_only)


def test_no_page_loads_from_another_host_or_shows_raw_markdown(built):
    for path in built.rglob("*.html"):
        html = path.read_text(encoding="utf-8")
        assert not re.findall(
            r'<(?:script|img|link rel="stylesheet")[^>]*(?:src|href)="(?:https?:)?//', html
        ), path
        prose = re.sub(r"<(pre|code|script)\b.*?</\1>|<small.*?</div>|<[^>]+>", "", html, flags=re.DOTALL)
        assert not re.findall(r"```|\[![A-Z]+\]|\]\([.\w]|\| ?--|\*\*\w", prose), path


def test_search_gives_away_no_hint_or_solution(built):
    index = json.loads((built / "search" / "search_index.json").read_bytes())
    found = " ".join(entry["text"] for entry in index["docs"] if "04_agent_loop" in entry["location"])
    assert "OutOfTurns" in found and "Hint 1" not in found and "by_name" not in found


def test_the_navigation_reaches_every_page_once():
    site = pages.generate(ROOT)
    listed = re.findall(r'"([^"]+\.md)"', json.dumps(site.nav))
    assert sorted(listed) == sorted(path for path in site.files if path.endswith(".md"))
    first = catalog.exercises()[0]
    assert listed[listed.index(page_of(first)) - 1] == page_of(first.lesson)


@pytest.mark.parametrize(
    "link, source_url, expected",
    [
        ("../../exercises/01_a/01_x.py#top", "", "[x](../../exercises/01_a/01_x.md#top)"),
        ("../../site/reference/errors.md", "", "[x](../../reference/errors.md)"),
        ("map.png", "", "[x](map.png)"),
        ("../../src/cli.py", "", "x"),
        ("../../src/cli.py", "https://example.org/main/", "[x](https://example.org/main/src/cli.py)"),
        ("missing.md", "", "[x](missing.md)"),
        ("#part", "", "[x](#part)"),
        ("https://example.org/a.py", "", "[x](https://example.org/a.py)"),
    ],
)
def test_a_link_in_the_repository_becomes_one_on_the_site(link, source_url, expected, tmp_path):
    for name in ["site/reference/errors.md", "chapters/01_a/map.png", "src/cli.py"]:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    addresses = Addresses(tmp_path, {"exercises/01_a/01_x.py": "exercises/01_a/01_x.md"}, source_url)
    source = PurePosixPath("chapters/01_a/01_x.ipynb")
    assert addresses.rewrite(f"[x]({link})", source, "chapters/01_a/01_x.md") == expected
    assert list(addresses.attachments) == ["chapters/01_a/map.png"] * (link == "map.png")


def convert(tmp_path, cell):
    (tmp_path / "01_x.ipynb").write_text(json.dumps({"cells": [{"metadata": {}, **cell}]}))
    return notebooks.convert(catalog.Lesson(tmp_path, PurePosixPath("01_x.ipynb")), str)


def test_printed_text_stays_text_and_a_plot_becomes_a_file(tmp_path):
    outputs = [
        {"output_type": "stream", "text": ["<b>\n", "```\n", "\x1b[1mbold\x1b[0m\n"]},
        {"output_type": "display_data", "data": {"image/png": base64.b64encode(b"plot").decode()}},
        {"output_type": "error", "ename": "KeyError", "evalue": "'G1'"},
    ]
    page = convert(tmp_path, {"cell_type": "code", "source": "run()", "outputs": outputs})
    assert page.blocks[2] == '<div class="output"><pre>&lt;b&gt;&#10;```&#10;bold</pre></div>'
    assert page.pictures == {"01_x-1.png": b"plot"} and "(01_x-1.png)" in page.blocks[3]
    assert "KeyError: 'G1'" in page.blocks[4]


@pytest.mark.parametrize("metadata", [{"alt": ALT}, {"image/png": {"alt": ALT}}], ids=["display", "Image"])
def test_a_picture_keeps_its_alt_text(metadata, tmp_path):
    output = {"output_type": "display_data", "data": {"image/png": ""}, "metadata": metadata}
    page = convert(tmp_path, {"cell_type": "code", "source": "draw()", "outputs": [output]})
    assert unescape(re.search('alt="(.*?)"', markdown(page.blocks[2]))[1]) == ALT


QUESTION = "**为什么？**" + "\n\n<details><summary>因为</summary>\n\n解释。\n\n</details>" * 2


def quiz_cell(source=QUESTION, **metadata):
    return {"cell_type": "markdown", "source": source, "metadata": {"tags": ["quiz"], **metadata}}


def test_a_questions_id_and_right_option_do_not_depend_on_its_wording(tmp_path):
    [block] = convert(tmp_path, quiz_cell(quiz_id="why", quiz_right=2)).blocks
    assert re.findall(r'(?:data-question|details class)="(\w+)"', block) == ["why", "wrong", "right"]


@pytest.mark.parametrize(("metadata", "stored"), [({}, ["0", "1"]), ({"quiz_order": [2, 1]}, ["1", "0"])])
def test_a_moved_option_is_stored_as_it_was_at_first(tmp_path, metadata, stored):
    [block] = convert(tmp_path, quiz_cell(quiz_id="why", quiz_right=2, **metadata)).blocks
    assert re.findall(r'data-choice="(\d)"', block) == stored


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (quiz_cell(quiz_right=1), "quiz_id"),
        (quiz_cell(quiz_id="two words", quiz_right=1), "quiz_id"),
        (quiz_cell(quiz_id="why"), "quiz_right"),
        (quiz_cell(quiz_id="why", quiz_right=3), "quiz_right"),
        (quiz_cell(quiz_id="why", quiz_right=1, quiz_order=[1, 1]), "quiz_order"),
        (quiz_cell(quiz_id="why", quiz_right=1, quiz_order=[1, "2"]), "quiz_order"),
        (quiz_cell(QUESTION + "<details>", quiz_id="why", quiz_right=1), "with a <summary>"),
    ],
)
def test_a_faulty_question_is_refused(tmp_path, cell, cause):
    with pytest.raises(CourseError, match=rf"01_x.ipynb: .*为什么.*{cause}"):
        convert(tmp_path, cell)


def test_a_copied_question_needs_an_id_of_its_own(tmp_path, make):
    notebook = json.dumps({"cells": [quiz_cell(quiz_id="why", quiz_right=1)] * 2})
    make.folder(tmp_path, {"chapters/01_a/README.md": "# A", "chapters/01_a/01_x.ipynb": notebook})
    with pytest.raises(CourseError, match="the quiz_id 'why' is taken"):
        pages.generate(tmp_path)


def test_the_browser_gets_the_versions_that_are_pinned():
    pinned = {line.partition(" ;")[0] for line in (ROOT / "requirements.txt").read_text().splitlines()}
    everything = {pin for pack in libraries.PACKS for pin in libraries.pins(pack)}
    assert everything - pinned == set(libraries.FOR_SHIMS)


def test_the_whole_site_says_that_it_needs_node(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "site" / "npm", tmp_path / "site" / "npm")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CourseError, match="needs Node"):
        list(bundle.build(tmp_path))
    assert bundle.existing(tmp_path) is None


def test_an_export_has_every_page_and_needs_no_hook(tmp_path):
    export.export(tmp_path)
    settings = (tmp_path / "mkdocs.yml").read_text(encoding="utf-8")
    assert "hooks:" not in settings
    listed = re.findall(r'"([^"]+\.md)"', settings)
    assert len(listed) > len(catalog.exercises()) and all(
        (tmp_path / "site" / page).is_file() for page in listed
    )
    with pytest.raises(CourseError, match="in use"):
        export.export(tmp_path)
