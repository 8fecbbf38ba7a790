"""The built site in a browser."""

import csv
import gzip
import json
import random
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from toolcourse.authoring.verify import known_answers
from toolcourse.browser.verdict import of as verdict_of
from toolcourse.bundles import submission
from toolcourse.course import catalog
from toolcourse.course.untouched import is_stub
from toolcourse.grading.process import limits
from toolcourse.grading.runner import Runner

EXERCISES = catalog.exercises()
IN_PAGE = [exercise for exercise in EXERCISES if not exercise.local_only]
FIRST, LOOP = catalog.select(["first_tool", "agent_loop"], EXERCISES)
RELEASED_STORAGE = json.loads((Path(__file__).parents[1] / "released/browser.json").read_bytes())
STYLES = tomllib.loads((Path(__file__).parents[1] / "grading/portable/styles.toml").read_text("utf-8"))[
    "style"
]
QUIZ_LESSON = catalog.chapters()[0].lessons[-1]


@pytest.fixture(scope="module")
def terminal():
    with Runner() as runner:
        yield lambda exercise, source: runner.grade(exercise, source.encode())


@pytest.fixture(scope="module")
def in_page(browser, site):
    """The page's own grader, loaded once for every exercise."""
    page = browser.new_page()
    page.goto(site.url)
    python = page.evaluate_handle("import('./assets/js/python.js')")
    yield lambda exercise, source: python.evaluate("(m, args) => m.ask('check', args)", [exercise.id, source])
    page.close()


def without_python(reader):
    """For tests that check nothing, and need not wait for the runtime to load."""
    reader.route("**/worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))


def write(page, source):
    page.get_by_role("textbox", name="Your answer").focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def check(page):
    page.click("#check")
    page.wait_for_selector("#check[aria-disabled=false]")
    return page.inner_text("#verdict")


def download(page, selector):
    with page.expect_download() as waiting:
        page.click(selector)
    return waiting.value


def downloaded(page, selector):
    return download(page, selector).path()


def store(page, site, records):
    page.goto(site.url)
    page.evaluate("records => Object.assign(localStorage, records)", records)


def editor_text(page):
    return downloaded(page, "#save").read_text(encoding="utf-8")


def bring_back_the_latest(page):
    for selector in ["#earlier > summary", ".version > summary", ".version > button"]:
        page.locator(selector).first.click()


def steps(html):
    return re.findall(r"[✓✗] \d+", html)


def gzipped(site, paths):
    files = [site.folder.parent / re.sub("/$", "/index.html", path).lstrip("/") for path in set(paths)]
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files)


def test_most_exercises_run_in_the_page():
    assert len(IN_PAGE) >= 45


@pytest.mark.parametrize("exercise", IN_PAGE, ids=lambda exercise: exercise.id)
def test_the_page_scores_stub_and_solution_as_the_terminal_does(exercise, in_page, terminal):
    for source, score in [(exercise.stub_source, 0), (exercise.answer_source, exercise.points)]:
        verdict, local = in_page(exercise, source), terminal(exercise, source)
        assert verdict["score"] == local.score == score, verdict["html"]
        assert steps(verdict["html"]) == steps(verdict_of(local)["html"])


def test_answers_in_students_styles_get_the_terminals_score_and_words(in_page, terminal):
    """Each style stands above a solution, and shows its result so that the result is compared too."""
    for style in STYLES:
        shown = "\nraise ValueError(repr(result))\n" if "gives" in style else ""
        source = f"{style['source']}\n{FIRST.answer_source}{shown}"
        verdict, local = in_page(FIRST, source), verdict_of(terminal(FIRST, source))
        if "raises" in style:  # Python's own words, which vary with its version
            assert style["raises"] in verdict.pop("html") and style["raises"] in local.pop("html")
        assert verdict == local, style["name"]


def test_other_right_answers_and_wrong_ones_get_the_terminals_score_and_words(in_page, terminal):
    known = [(exercise, answer) for exercise in IN_PAGE for answer in known_answers(exercise)]
    right = [each for each in known if not each[1].fails]
    wrong = [each for each in known if each[1].fails]
    chance = random.Random(0)
    for exercise, answer in [*chance.sample(right, 20), *chance.sample(wrong, 10)]:
        verdict = in_page(exercise, answer.source)
        assert verdict["toFix"] == answer.fails, (exercise.id, answer.why, verdict["html"])
        assert verdict == verdict_of(terminal(exercise, answer.source)), (exercise.id, answer.why)


@pytest.mark.parametrize("line", ["import rapidfuzz", "import threading; threading.Thread().start()"])
def test_what_only_a_terminal_can_run_is_unchecked_and_not_wrong(line, in_page):
    verdict = in_page(FIRST, f"{FIRST.answer_source}\n{line}")
    assert (verdict["score"], verdict["toFix"]) == (0, [])
    assert "Run this in your own copy of the course" in verdict["html"]


@pytest.mark.parametrize(
    "source",
    [
        "def f(): return f()\nf()",
        "def f(x): return list(map(f, [x]))\nf(1)",
        "def f(x): return sorted([x], key=f)\nf(1)",
        "class A: __getattr__ = lambda self, name: self.other\nA().x",
        "class A: __repr__ = lambda self: f'{[self]}{self!r}'\nrepr(A())",
        "def f(x: int): 'Go.'; tool(f).invoke({'x': x})\nfrom langchain.tools import tool\nf(1)",
    ],
    ids=["plain", "map", "sorted", "getattr", "repr", "tool"],
)
def test_runaway_recursion_is_an_error_at_the_students_line(source, in_page):
    verdict = in_page(FIRST, source)
    assert f"RecursionError at {FIRST.stub.name}:1" in verdict["html"]
    assert verdict["line"] == 1


@pytest.mark.parametrize(
    "source",
    [
        LOOP.stub_source,
        "def (",
        "",
        "input()",
        "raise SystemExit",
        "while True: print('spam' * 99)",
        "print('<img src=x onerror=alert(1)> 杭州')",
        "#" * (limits.SOURCE_BYTES + 1),
    ],
    ids=["stub", "syntax", "empty", "input", "exit", "flood", "markup", "huge"],
)
def test_feedback_is_the_terminals_word_for_word(source, in_page, terminal):
    assert in_page(LOOP, source) == verdict_of(terminal(LOOP, source))


def test_an_answer_leaves_nothing_behind_for_the_next(in_page):
    untidy = (
        "import os\nfrom toolcourse.kit import rail\nrail.TRAINS = []\nos.environ['X'] = ''\nopen('x', 'w')"
    )
    in_page(LOOP, untidy)
    look = "import os, toolcourse.kit.rail as rail\nprint(bool(rail.TRAINS), 'X' in os.environ, os.listdir())"
    assert "True False [&#x27;04_agent_loop.py&#x27;]" in in_page(LOOP, look)["html"]


@pytest.mark.firefox
def test_asyncio_time_zones_and_sqlite_work(in_page):
    source = """
import asyncio, datetime, sqlite3, zoneinfo

async def late(n):
    await asyncio.sleep(n / 100)
    return await asyncio.to_thread(str, n)

async def main():
    try:
        await asyncio.wait_for(asyncio.sleep(60), 0.01)
    except TimeoutError:
        return "".join(await asyncio.gather(late(2), late(1)))

offset = datetime.datetime(2026, 1, 1, tzinfo=zoneinfo.ZoneInfo("Asia/Shanghai")).utcoffset()
print(asyncio.run(main()), offset, *sqlite3.connect(":memory:").execute("select 6 * 7").fetchone())
"""
    assert "21 8:00:00 42" in in_page(LOOP, source)["html"]


@pytest.mark.parametrize(
    "source, said",
    [
        ("x = []\nwhile True: x.append('a' * 10**6)", limits.TOO_BIG),
        ("import os\nos._exit(0)", "process ended"),
    ],
    ids=["memory", "crash"],
)
def test_the_grader_recovers(source, said, in_page):
    assert said in in_page(LOOP, source)["html"]
    assert in_page(LOOP, LOOP.answer_source)["score"] == LOOP.points


@pytest.mark.firefox
def test_a_loop_is_stopped_and_the_next_check_works_with_nothing_fetched_again(page, site, expect):
    page.goto(site.page(LOOP.stub))
    expect(page.locator("#runtime")).to_have_text("Python is ready")
    runtime = [path for path in site.requested if re.search(r"pyodide|\.(zip|pack)$", path)]
    assert gzipped(site, runtime) < 15_000_000

    looping = LOOP.answer_source.replace("raise OutOfTurns", "while True: pass")
    write(page, looping)
    verdict = check(page)
    assert steps(verdict) == ["✓ 1", "✗ 2", "✗ 3"]  # what was earned before the loop is kept
    line = looping[: looping.index("while True: pass")].count("\n") + 1
    assert f"stopped at {LOOP.stub.name}:{line}" in verdict and "a loop that never ends" in verdict

    write(page, LOOP.answer_source)
    assert "3/3" in check(page)
    large = [path for path in site.requested if path.endswith((".zip", ".wasm", ".pack"))]
    assert len(large) == len(set(large)) == 4


@pytest.mark.firefox
def test_work_survives_a_reload_and_its_download_earns_the_same_grade(page, site, expect, tmp_path):
    partial = LOOP.answer_source.replace("raise OutOfTurns", "return added  # 还没写完")
    page.goto(site.page(LOOP.stub))
    write(page, partial)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#verdict")).to_contain_text("agent_loop  2/3")
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("agent_loop  2/3")
    assert editor_text(page) == partial

    page.goto(site.page(FIRST.stub))
    write(page, FIRST.answer_source)
    page.goto(f"{site.url}progress/")
    expect(page.locator("[data-exercise=agent_loop]")).to_have_text("2 of 3")
    expect(page.locator("[data-exercise=first_tool]")).to_have_text("Not checked")
    expect(page.locator("#total")).to_contain_text("earned 2 of")

    page.fill("#student", "   ")
    page.click("#hand-in .primary")
    expect(page.locator("#hand-in [role=status]")).to_contain_text("must be one line of text, and not empty")
    page.fill("#student", "李雷 01")
    (tmp_path / "class").mkdir()
    archive = tmp_path / "class" / "李雷 01.zip"
    handed_in = download(page, "#hand-in .primary")
    assert handed_in.suggested_filename == submission.zip_name("李雷 01") == "李雷 01.zip"
    expect(page.locator("#hand-in [role=status]")).to_have_text("李雷 01.zip has your work on 2 exercises.")
    archive.write_bytes(handed_in.path().read_bytes())
    with zipfile.ZipFile(archive) as opened:  # no stubs, and nothing at a path that a clone has
        paths = json.loads(opened.read(submission.MANIFEST))["exercises"]
        assert set(opened.namelist()) == {submission.MANIFEST, *paths.values()}
        answers = {name: opened.read(path).decode() for name, path in paths.items()}
    assert answers == {LOOP.id: partial, FIRST.id: FIRST.answer_source}
    assert all(path.startswith("from-the-site-") for path in paths.values())

    command = ["grade", archive.parent, "--out", tmp_path / "out", "--only", "first_tool,agent_loop"]
    subprocess.run([sys.executable, "-m", "toolcourse", *command], check=True, capture_output=True)
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as grades:
        (row,) = csv.DictReader(grades)
    assert (row["first_tool"], row["agent_loop"]) == ("3", "2")
    assert "submitted under" not in (tmp_path / "out" / "results.json").read_text(encoding="utf-8")


def test_a_runtime_that_does_not_arrive_is_reported(reader, page, site, expect):
    reader.route("**/core.pack", lambda route: route.fulfill(status=503))
    page.goto(site.page(FIRST.stub))
    assert check(page) == ""
    expect(page.locator("#notice")).to_contain_text("The server answered 503 for core.pack")


def test_reset_keeps_a_copy(reader, page, site):
    without_python(reader)
    page.goto(site.page(FIRST.stub))
    write(page, "mine = 1\n")
    page.click("#reset")
    page.reload()
    assert editor_text(page) == FIRST.stub_source
    bring_back_the_latest(page)
    assert editor_text(page) == "mine = 1\n"


@pytest.mark.firefox
def test_two_tabs_lose_nothing(reader, site, expect):
    without_python(reader)
    one, two, other = (reader.new_page() for _ in range(3))
    # As if frozen in the background: it hears nothing of what the other tabs do.
    two.add_init_script("addEventListener('storage', (event) => event.stopImmediatePropagation())")
    for tab, exercise in [(one, FIRST), (two, FIRST), (other, LOOP)]:
        tab.goto(site.page(exercise.stub))
        tab.wait_for_selector(".cm-content")
    write(one, "from_one = 1\n")
    write(other, "from_other = 1\n")
    two.wait_for_function("localStorage['toolcourse:answer:agent_loop']")
    write(two, "from_two = 1\n")
    expect(one.locator(".cm-content")).to_have_text("from_two = 1")
    bring_back_the_latest(one)
    assert editor_text(one) == "from_one = 1\n"
    other.reload()
    assert editor_text(other) == "from_other = 1\n"


def test_a_new_stub_leaves_the_answer_alone(reader, page, site, expect):
    without_python(reader)
    page.goto(site.page(FIRST.stub))
    write(page, "mine = 1\n")
    html = (site.folder / FIRST.stub.with_suffix("") / "index.html").read_text(encoding="utf-8")
    newer = html.replace('"stub": "', '"stub": "# newer\\n')
    page.route(site.page(FIRST.stub), lambda route: route.fulfill(body=newer, content_type="text/html"))
    page.reload()
    expect(page.locator("#notice")).to_contain_text("The starting code has changed")
    assert editor_text(page) == "mine = 1\n"
    page.click("#reset")
    assert editor_text(page).startswith("# newer")


def test_a_damaged_record_is_set_aside(reader, page, site):
    without_python(reader)
    record = '{"format": 1, "sour'
    store(page, site, {"toolcourse:answer:first_tool": record})
    page.goto(site.page(FIRST.stub))
    write(page, "mine = 1\n")
    kept = page.evaluate("({ ...localStorage })")
    assert record in kept.values()
    assert json.loads(kept["toolcourse:answer:first_tool"])["format"] == 1


def test_a_newer_record_is_explained_and_stays_where_it_is(reader, page, site, expect):
    without_python(reader)
    record = '{"format": 2, "source": "from a newer site"}'
    store(page, site, {"toolcourse:answer:first_tool": record})
    for url in [f"{site.url}progress/", site.page(FIRST.stub)]:
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text("saved by a newer version of this site")
    write(page, "mine = 1\n")
    page.reload()
    assert editor_text(page) == "mine = 1\n"
    assert page.evaluate("localStorage['toolcourse:answer:first_tool']") == record


def test_what_the_first_release_stored_opens_whole(reader, page, site, expect):
    without_python(reader)
    store(page, site, RELEASED_STORAGE)
    page.goto(site.page(FIRST.stub))
    assert editor_text(page) == json.loads(RELEASED_STORAGE["toolcourse:answer:first_tool"])["source"]
    expect(page.locator("#verdict")).to_contain_text("first_tool  2/3")
    expect(page.get_by_text("Hint 2 of 2 for step 3")).to_be_visible()  # one hint had been seen
    expect(page.locator("#check-first")).to_be_visible()
    page.goto(site.page(LOOP.stub))
    assert editor_text(page) == LOOP.stub_source
    page.goto(site.page(QUIZ_LESSON.path))
    chosen = ["The description", "The model replied with a tool call"]  # wherever they stand now
    expect(page.locator(".question .chosen summary")).to_have_text(chosen)
    expect(page.locator(".quiz-score")).to_contain_text("1 of 4 right first time")
    page.goto(f"{site.url}progress/")
    expect(page.locator("#student")).to_have_value("李雷 01")
    expect(page.locator("[data-exercise=agent_loop]")).to_have_attribute("data-status", "new")
    expect(page.locator("[data-exercise=read_schema]")).not_to_have_attribute("data-status", "new")
    assert page.evaluate("({ ...localStorage })").items() >= RELEASED_STORAGE.items()
    page.goto(site.page(LOOP.stub))
    bring_back_the_latest(page)
    assert editor_text(page) == "# a first try\n"


def test_the_page_and_python_agree_on_what_is_still_the_stub(page, site):
    stub = FIRST.stub_source
    edges = ["", " ", "\t\n", "\r\n", "\x0c", "\ufeff", "\xa0", "#"]
    bodies = [stub, stub.rstrip(), stub.replace("\n", "\r\n"), stub.replace("\n", "\r"), ""]
    sources = [before + body + after for before in edges for body in bodies for after in edges]
    page.goto(site.url)
    answers = page.evaluate_handle("import('./assets/js/answers.js')")
    in_page = answers.evaluate("(m, [stub, all]) => all.map((each) => m.isStub(each, stub))", [stub, sources])
    assert in_page == [is_stub(FIRST, source.encode()) for source in sources]


def test_hints_follow_the_failing_step_and_a_pass_leads_on(page, site, expect):
    offered = page.locator(".hint-step:visible summary")
    page.goto(site.page(FIRST.stub))
    expect(offered).to_have_text([f"Hint 1 of 2 for step 1: {FIRST.steps[0]}"])
    write(page, FIRST.answer_source.replace(" * passengers", ""))
    expect(page.locator("#check-first")).to_be_visible()
    check(page)
    expect(page.locator("#check-first")).to_be_hidden()
    expect(page.locator("#next")).to_be_hidden()
    offered.click()
    expect(offered).to_have_count(2)
    page.reload()
    expect(offered).to_have_text([f"Hint {number} of 2 for step 3: {FIRST.steps[2]}" for number in (1, 2)])
    write(page, FIRST.answer_source)
    check(page)
    page.get_by_role("link", name=f"Next: {EXERCISES[1].title}").click()
    page.wait_for_url(site.page(EXERCISES[1].stub), wait_until="commit")


def test_a_python_error_while_loading_is_reported_without_its_traceback(reader, page, site, expect):
    script = (site.folder / "assets/js/worker.js").read_text(encoding="utf-8")
    broken = script.replace("toolcourse.browser", "toolcourse.absent")
    reader.route("**/worker.js", lambda route: route.fulfill(body=broken, content_type="text/javascript"))
    page.goto(site.page(FIRST.stub))
    check(page)
    expect(page.locator("#notice")).to_contain_text(
        "cause: ModuleNotFoundError: No module named 'toolcourse.abs"
    )


def test_the_reader_is_told_when_the_browser_keeps_nothing(reader, page, site, expect):
    without_python(reader)
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException('full') }")
    page.goto(site.page(FIRST.stub))
    write(page, "mine = 1\n")
    expect(page.locator("#notice")).to_contain_text("not keeping your work")
    assert editor_text(page) == "mine = 1\n"


@pytest.mark.firefox
def test_hints_come_one_at_a_time_and_the_keyboard_can_leave_the_editor(reader, page, site, expect):
    without_python(reader)
    page.goto(site.page(LOOP.stub))
    write(page, "mine = 1\n")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#check")).to_be_focused()
    expect(page.locator(".hint-step:visible")).to_have_count(1)
    expect(page.locator(".solution code")).to_be_hidden()
    page.get_by_text("Hint 1 of 2 for step 1").press("Enter")
    expect(page.locator(".hint-step:visible")).to_have_count(2)
    page.get_by_text("Show the solution").press("Enter")
    expect(page.locator(".solution")).to_contain_text("raise OutOfTurns", use_inner_text=True)


def test_a_quiz_explains_each_choice_and_is_remembered(page, site, expect):
    page.goto(site.page(QUIZ_LESSON.path))
    first, second = page.locator(".question").all()[:2]
    first.locator(".wrong summary").first.click()
    expect(first.locator("details[open]")).to_have_text([re.compile(r"No\. \w")])
    first.locator(".right summary").press("Enter")
    expect(first.locator("details:not([open])")).to_have_count(0)
    second.locator(".right summary").click()
    badge = f"[data-quiz~='{first.get_attribute('data-question')}']"
    page.reload()
    expect(page.locator(".quiz-score")).to_contain_text("1 of 4 right first time")
    page.goto(f"{site.url}progress/")
    expect(page.locator(badge)).to_contain_text("1 of 4")
    page.go_back()
    page.get_by_text("Start the quiz again").click()
    expect(page.locator(".question details[open]")).to_have_count(0)


def test_the_largest_lesson_is_light_and_loads_no_python(page, site):
    lessons = [lesson.path for chapter in catalog.chapters() for lesson in chapter.lessons]
    largest = max(lessons, key=lambda path: gzipped(site, [f"course/{path.with_suffix('')}/"]))
    site.altered["diagrams.js"] = lambda _: b"export function drawDiagrams() {}"
    page.goto(site.page(largest), wait_until="networkidle")
    assert not [path for path in site.requested if re.search("bundle-|search_index", path)]
    assert gzipped(site, [path for path in site.requested if not path.endswith(".png")]) < 150_000


def test_no_kind_of_page_is_wider_than_a_phone(reader, page, site):
    without_python(reader)
    page.set_viewport_size({"width": 360, "height": 740})
    local = next(exercise for exercise in EXERCISES if exercise.local_only)
    paths = ["", "progress/", f"{QUIZ_LESSON.path.parent}/", "reference/errors/"]
    for url in [
        *(site.url + path for path in paths),
        *map(site.page, [QUIZ_LESSON.path, LOOP.stub, local.stub]),
    ]:
        page.goto(url, wait_until="networkidle")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, url
    assert f"course check {local.id}" in page.inner_text("article")
