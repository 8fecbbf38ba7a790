"""Running lessons and exercises in the page, and carrying work into it. All share one page and its Python."""

import json
import re

import pytest

from toolcourse.bundles import submission
from toolcourse.course import catalog
from toolcourse.site import notebooks
from toolcourse.site.local_cells import LocalCells

EXERCISES = catalog.exercises()
FIRST, SCHEMA, LOOP = catalog.select(["first_tool", "read_schema", "agent_loop"], EXERCISES)
LESSONS = [lesson for chapter in catalog.chapters() for lesson in chapter.lessons]
RUN_CELLS = """async (cells) => {
  const { ask } = await import(`${location.origin}/course/assets/js/python.js`);
  const outputs = {};
  await ask("runCells", [cells], { onOutput: (html, cell) => (outputs[cell] = html) });
  return outputs;
}"""
FOLLOW_LINK = """(href) => {
  const article = document.querySelector("article");
  article.dataset.left = "";
  article.appendChild(Object.assign(document.createElement("a"), { href })).click();
}"""


@pytest.fixture(scope="module")
def warm(browser, site):
    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        faults = []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(site.page(SCHEMA.stub))
        page.wait_for_selector("#runtime:text-is('Python is ready')")
        yield page
        assert not faults


@pytest.fixture
def go(warm, site):
    """Follow a link to a page, with no work stored."""

    def follow(path):
        warm.evaluate("localStorage.clear()")
        for url in [f"{site.url}progress/", site.page(path)]:
            warm.evaluate(FOLLOW_LINK, url)
            warm.wait_for_selector("article:not([data-left])")
        warm.wait_for_selector(".cm-content, .cell-bar")
        return warm

    return follow


def write(page, source, label="Your answer"):
    page.get_by_role("textbox", name=label, exact=True).focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def stored(page, key):
    return json.loads(page.evaluate("key => localStorage[`toolcourse:${key}`] ?? '{}'", key))


def cells_of(lesson):
    """Each code cell's number, source, and why it is local."""
    local = LocalCells()
    cells = json.loads((lesson.root / lesson.path).read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return [
        (number, source, local.reason(source)) for number, source in enumerate(filter(str.strip, sources), 1)
    ]


def test_chapters_1_to_3_and_two_lessons_in_three_run_whole():
    whole = [lesson for lesson in LESSONS if not any(reason for *_, reason in cells_of(lesson))]
    assert {lesson for chapter in catalog.chapters()[:3] for lesson in chapter.lessons} <= set(whole)
    assert len(whole) >= len(LESSONS) * 2 / 3


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.path.stem)
def test_every_cell_that_has_a_run_button_gives_its_stored_output(lesson, warm):
    markdown = "\n".join(notebooks.convert(lesson, str).blocks)
    expected = re.findall(r'^<div class="cell".*?^`{3,}$(.*?)^</div>$', markdown, re.MULTILINE | re.DOTALL)
    cells = [[number, source] for number, source, reason in cells_of(lesson) if not reason]
    outputs = warm.evaluate(RUN_CELLS, cells)
    for number, _ in cells:
        assert outputs[str(number)] == expected[number - 1].replace("\n", ""), f"cell {number}"


@pytest.mark.firefox
def test_a_cell_is_edited_run_stopped_kept_and_restored(go, expect):
    page = go(LESSONS[0].path)
    first, second = page.locator(".cell").all()[:2]
    original = second.locator(".cell-output").inner_text()
    for number, cell, source in [
        (1, first, "import asyncio\nfare = 73"),
        (2, second, "await asyncio.sleep(0, fare)"),
    ]:
        cell.get_by_role("button", name="Edit").click()
        write(page, source, f"Cell {number}")
    page.keyboard.press("Control+Enter")
    expect(second.locator(".cell-output")).to_have_text("73")

    write(page, "print('<b>begun')\nwhile True: pass", "Cell 2")
    second.get_by_role("button", name="Run").click()
    expect(second.locator(".cell-output")).to_have_text("<b>begun")
    second.get_by_role("button", name="Stop").click()
    expect(second.get_by_role("status")).to_contain_text("It was stopped")

    write(page, "fare = 73\nfare / 0", "Cell 1")
    page.reload()
    expect(first.locator(".cm-content")).to_contain_text("fare / 0")
    second.get_by_role("button", name="Run").click()
    expect(second.get_by_role("status")).to_contain_text("Cell 1, above, raised an error")
    expect(first.locator(".at-fault")).to_have_text("fare / 0")
    for cell in (first, second):
        cell.get_by_role("button", name="Back to the original").click()
    second.get_by_role("button", name="Run").click()
    expect(second.get_by_role("status")).to_have_text("Done")
    assert second.locator(".cell-output").inner_text() == original


def test_a_cell_that_cannot_run_says_why_and_where(go, expect):
    lesson, cells = next(
        (each, cells) for each in LESSONS if (cells := cells_of(each))[-1][2] and not cells[0][2]
    )
    last = go(lesson.path).locator(".cell").last
    expect(last.locator(".cell-local")).to_contain_text(cells[-1][2])
    expect(last.locator(".cell-local")).to_contain_text(f"course lab and open {lesson.path}")
    expect(last.locator(".cell-bar")).to_have_count(0)


def test_python_stays_up_from_page_to_page_and_back(go, site, expect):
    page = go(FIRST.stub)
    write(page, FIRST.answer_source)
    page.click("#check")
    expect(page.locator("#verdict")).to_contain_text("3/3")
    (worker,) = page.workers
    page.click("#next a")
    expect(page.locator("h1")).to_contain_text(SCHEMA.title)
    expect(page.locator("#runtime")).to_have_text("Python is ready")
    assert page.url == site.page(SCHEMA.stub) and page.title().startswith(SCHEMA.title)
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text("first_tool  3/3")
    assert page.workers == [worker]


def test_run_shows_what_a_file_prints_and_the_line_of_an_error(go, expect):
    page = go(SCHEMA.stub)
    write(page, 'if __name__ == "__main__":\n    print("<i>杭州")\n    {}["G1"]\n')
    page.click("#run")
    expect(page.locator("#printed pre")).to_have_text(
        ["<i>杭州", re.compile("line 3.*KeyError: 'G1'", re.DOTALL)]
    )
    expect(page.locator(".at-fault")).to_have_text('{}["G1"]')


def test_feedback_has_its_facts_and_marks_the_line_until_an_edit(go, expect):
    page = go(FIRST.stub)
    write(page, FIRST.answer_source.replace(" * passengers", " * pasengers"))
    page.click("#check")
    expect(page.locator("#verdict dt").first).to_have_text("called")
    expect(page.locator(".at-fault")).to_contain_text("pasengers")
    page.click("#line")
    page.keyboard.type("  # here")
    expect(page.locator(".at-fault")).to_have_count(0)
    assert re.search("pasengers.*  # here\n", stored(page, "answer:first_tool")["source"])


def test_what_is_typed_key_by_key_is_what_is_there(go):
    awkward = '"""Give the price for a train such as "G7502"."""\nf(":(", [\n    \'\'\'it\'s\'\'\',\n])\n'
    page = go(FIRST.stub)
    solutions = catalog.select(["first_tool", "describe_arguments"], catalog.exercises())
    for source in [awkward, *(each.answer_source for each in solutions)]:
        write(page, "#")
        page.keyboard.press("Backspace")
        for line in source.splitlines():
            page.keyboard.press("Shift+Home")  # type over the indentation that Enter gave
            page.keyboard.type(f"{line}\n")
        assert stored(page, "answer:first_tool")["source"].strip() == source.strip()


def test_earlier_versions_differ_and_looking_changes_nothing(go, expect):
    page = go(FIRST.stub)
    for line in ["tried = 1", "tried = 2"]:
        write(page, f"{FIRST.stub_source}{line}\n")
        page.click("#reset")
    page.click("#earlier > summary")
    expect(page.locator(".version summary code")).to_have_text(["tried = 2", "tried = 1"])
    for key in ["ArrowDown", "Tab", "Tab", "Enter", "ArrowDown"]:
        page.keyboard.press(key)
    assert stored(page, "answer:first_tool")["source"] == FIRST.stub_source
    page.locator(".version[open] button").click()
    assert stored(page, "answer:first_tool")["source"].endswith("tried = 1\n")


def test_a_zip_or_a_file_is_loaded_and_no_answer_is_lost(go, expect):
    def load(name, data, said):
        with page.expect_file_chooser() as choosing:
            page.click("#load")
        choosing.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})
        expect(page.locator("#notice")).to_contain_text(said)

    page = go(FIRST.stub)
    write(page, "mine = 1\n")
    handed_in = submission.pack("li", {FIRST: FIRST.stub_source.encode(), LOOP: b"theirs = 1\r\n"})
    load("li.zip", handed_in[:-30], "li.zip cannot be read as a zip")
    load("li.zip", handed_in, "Loaded: agent_loop.")
    assert stored(page, "answer:first_tool")["source"] == "mine = 1\n"
    assert stored(page, "answer:agent_loop")["source"] == "theirs = 1\n"
    load("homework.py", "city = '杭州'\n".encode("utf-16"), "Earlier versions”: first_tool.")
    expect(page.locator(".cm-content")).to_have_text("city = '杭州'")
    assert [each["source"] for each in stored(page, "earlier:first_tool")["versions"]] == ["mine = 1\n"]
