import shutil

import pytest
from bs4 import BeautifulSoup

from toolcourse.course.assignment import Assignment

FILE, SCHEMA = "01_first_tool.py", "02_read_schema.py"
LONG = "wolfeschlegelsteinhausenbergerdorff" * 3
ODD = "# rember teh xyzzy multiplcation\n"


@pytest.fixture(scope="module")
def report(tmp_path_factory, make, grade, answers):
    assignment = Assignment.load(only=["first_tool", "read_schema"])
    typos = {"ann": "prnit()", "bob": "\n\nprnit()", "cy": "prnit()", LONG: "lenght()"}
    files = {f"{student}/{FILE}": answers[3] + typo for student, typo in typos.items()}
    files |= {f"dee/{FILE}": answers[2] + ODD, f"eve/{FILE}": answers[2] + ODD, f"fay/{FILE}": answers[0]}
    files |= {f"gus/{FILE}": answers[3] + "def (", "hal.rar": ""}
    files |= {f"{student}/{SCHEMA}": assignment.exercises[1].stub_source for student in ("ann", "bob", "fay")}
    folder = tmp_path_factory.mktemp("report")
    return grade(make.folder(folder / "class", files), folder / "out", assignment).out / "report.html"


@pytest.fixture(scope="module")
def page(report):
    return BeautifulSoup(report.read_bytes(), "html.parser")


def test_decisions_come_first_and_the_rest_is_folded(page):
    assert [link.text for link in page.select(".decide li a")] == ["hal"]
    assert page.select_one(page.select_one(".decide li a")["href"]).bdi.text == "hal"
    assert [each.text for each in page.select(".look summary b")] == ["Unusually alike answers", "Only stubs"]
    assert "SyntaxError" in page.select_one("details.info:not([open])").text


def test_an_exercise_that_nobody_started_has_its_row_and_its_lesson(page):
    name, *counts, lesson = (cell.text for cell in page.select("#exercises .reteach")[1].select("th, td"))
    assert (name, counts) == ("read_schema", ["0", "0", "3", "5", "1"]) and lesson.startswith("Chapter 1")


def test_one_students_typo_is_not_the_mistake_of_many(page):
    made = {each.select("dd")[0].text: len(each.select("a")) for each in page.select(".mistake")}
    assert [count for text, count in made.items() if "prnit" in text] == [3]
    assert [count for text, count in made.items() if "lenght" in text] == [1]


def test_a_pair_is_shown_side_by_side(page):
    assert [each.text for each in page.select(".pair th")] == ["dee", "eve"]
    assert [ODD.strip()] * 2 in [
        [cell.text for cell in row.select(".own")] for row in page.select(".pair tr")
    ]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_table_sorts_filters_and_fits_a_phone(report):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 360, "height": 700})
        tab.goto(report.as_uri())
        names = tab.locator("#students tbody:visible bdi")
        tab.get_by_role("button", name="Total").click()
        assert names.all_inner_texts()[::8] == ["hal", "eve"]
        tab.fill("#search", "SYNTAX")
        assert names.all_inner_texts() == ["gus"]
        tab.click(".decide li a")
        assert names.count() == 9 and "not a zip" in tab.inner_text(".entry:visible")
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
        browser.close()
