"""Search: learners' words, pasted tracebacks, and the dialog."""

import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from toolcourse.course import catalog, mistakes
from toolcourse.course.catalog import read_toml
from toolcourse.site import search

LOUD = [mistake for listed in mistakes.topics().values() for mistake in listed if mistake.loud]
QUERIES = sorted(Path(__file__).with_name("queries").glob("*.toml"))
ASK = """(find, queries) => queries.map(find).map(({ results, advice }) => ({
    advice,
    addresses: results.map(({ page }) => page.location),
    titles: results.map(({ page }) => page.title),
}))"""
pytestmark = pytest.mark.filterwarnings("ignore:coroutine .* was never awaited", "ignore:.*(sunset|in beta)")


@pytest.fixture(scope="module")
def find(browser, site):
    """Answers a list of queries from one index, loaded once."""
    page = browser.new_page()
    page.goto(site.url)
    finder = page.evaluate_handle("import('./assets/js/finder.js').then((module) => module.loadFinder())")
    # A paste into the box turns each line end into a space.
    yield lambda queries: finder.evaluate(ASK, [query.replace("\n", " ") for query in queries])
    page.close()


def open_search(page, site):
    page.goto(site.url)
    page.wait_for_function("document.querySelector('#open-search').onclick !== null")
    page.keyboard.press("/")


def title_of(mistake):
    return mistake.title.replace("`", "")


def test_nine_queries_in_ten_have_a_right_page_in_the_first_three(find):
    asked, missed = 0, []
    for path in QUERIES:
        right = read_toml(path)
        answers = zip(right, find(right), strict=True)
        misses = [query for query, found in answers if not set(found["addresses"][:3]) & set(right[query])]
        print(f"{path.stem}: {len(right) - len(misses)} of {len(right)}. Missed: {misses}")
        asked += len(right)
        missed += misses
    assert len(missed) <= asked / 10


@pytest.mark.parametrize(
    "query, first",
    [
        ("user id", "02_context_and_store/"),
        ("pass user id to tool", "02_context_and_store/"),
        ("migration", "reference/migration/"),
        ("human in the loop", "03_people_and_permissions/"),
        ("streaming", "03_progress_and_retries/"),
        ("No module named 'langchain.chains'", "#llmchain"),
        # A learner's error has names and numbers that the entry's example does not.
        ("GraphRecursionError: Recursion limit of 25 reached without hitting a stop", "-number-of-rounds"),
        ("InvalidUpdateError: Expected dict, got what is the weather", "-straight-to-an-agent"),
        ("TypeError: Can't instantiate abstract class Weather with abstract method _run", "-with-no-_run"),
        ("ImportError: cannot import name 'initialize_agent' from 'langchain.agents'", "-and-their-kin"),
    ],
)
def test_the_right_page_comes_first(query, first, find):
    assert find([query])[0]["addresses"][0].endswith(first)


@pytest.mark.parametrize("mistake", LOUD, ids=title_of)
def test_a_real_traceback_finds_its_entry_whole_or_in_part(mistake, find, run_example):
    with ThreadPoolExecutor() as thread:  # Playwright's event loop is running in this one
        outcome = thread.submit(run_example, mistake.program(fixed=False), mistake.in_file).result()
    whole = message = outcome.shown
    if outcome.error:
        whole = "".join(traceback.format_exception(outcome.error))
        message = "".join(traceback.format_exception_only(outcome.error))
    lines = whole.rstrip().splitlines()
    tail = "\n".join(lines[-len(message.splitlines()) - 4 :])
    *parts, last_line = find([whole, tail, message, outcome.shown, lines[-1]])

    twins = [title_of(each) for each in LOUD if each.gives == mistake.gives]
    for found in parts:
        assert title_of(mistake) in found["titles"][: len(twins)]
        assert ("Several mistakes" in found["advice"]) == (len(twins) > 1)
    assert parts[0]["titles"][0] == title_of(mistake)
    assert last_line["titles"][:1] == [title_of(mistake)] or "aste" in last_line["advice"]


@pytest.mark.parametrize(
    "line",
    [
        "During task with name 'tools' and id 'a890d292-9131-30fc-c032-bc6d16a9a258'",
        "    For further information visit https://errors.pydantic.dev/2.14/v/missing",
        "For troubleshooting, visit: https://docs.langchain.com/oss/python/langgraph/errors/GRAPH_RECURSION_LIMIT",
        'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    except KeyError:',
    ],
)
def test_a_line_that_names_no_error_gets_advice_on_what_to_paste(line, find):
    assert "Paste the line that starts with the error's name" in find([line])[0]["advice"]


def test_keywords_are_for_pages_that_exist(site):
    assert [
        each for each in read_toml(search.KEYWORDS) if not (site.folder / each / "index.html").is_file()
    ] == []


def test_a_conversations_labels_stay_out_of_its_excerpt(page, site, expect):
    page.goto(site.page(catalog.chapters()[0].lessons[-1].path))
    labels, said = (page.locator(f".trace > div > {part}").all_inner_texts() for part in ("small", "div"))
    index = (site.folder / "search/search_index.json").read_text(encoding="utf-8")
    assert said[0] in index
    assert f"{labels[0]}{said[0]}" not in index and f"{said[0]} " in index


@pytest.mark.firefox
def test_the_dialog_says_that_it_is_loading_and_keeps_an_early_enter(page, site, expect):
    held = []
    page.route("**/search_index.json", lambda route: held.append(route))
    open_search(page, site)
    page.keyboard.type("migration")
    page.keyboard.press("Enter")
    expect(page.locator("#searchDialog [role=status]")).to_have_text("Loading the search index…")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.wait_for_url(f"{site.url}reference/migration/**", wait_until="commit")


def test_the_dialog_recovers_from_a_lost_index_and_works_by_keyboard(page, site, expect):
    status = page.locator("#searchDialog [role=status]")
    site.dropped.add("search_index.json")
    open_search(page, site)
    expect(status).to_contain_text("could not be loaded")
    site.dropped.clear()
    page.fill("#searchDialog input", "zzzz(*[")
    expect(status).to_contain_text("no entry with just these words")
    page.fill("#searchDialog input", "zzzz*")
    expect(status).to_have_text("Nothing matches.")
    page.fill("#searchDialog input", "agent loop that knows when to stop")
    expect(page.locator("#searchDialog mark").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url("**/04_agent_loop/", wait_until="commit")
