"""A download of Python that is cut short, and a browser that is quit and started again."""

import pytest

from toolcourse.course import catalog

pytestmark = pytest.mark.firefox
FIRST = catalog.select(["first_tool"], catalog.exercises())[0]
NEARLY = FIRST.answer_source.replace(" * passengers", "")


def check(page):
    page.click("#check")
    page.wait_for_selector("#check[aria-disabled=false]")


def large_files(site):
    return [path.rpartition("/")[2] for path in site.requested if path.endswith((".zip", ".wasm", ".pack"))]


def test_a_cut_download_is_reported_and_mended_and_a_restart_loses_nothing(restart, site, expect):
    """One story, as each start of a browser or of Python costs seconds."""
    page = restart()
    site.dropped.add("pyodide.asm.wasm")
    page.goto(site.page(FIRST.stub))
    page.get_by_role("textbox", name="Your answer").focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(NEARLY)
    check(page)
    expect(page.locator("#notice")).to_contain_text("pyodide.asm.wasm did not arrive whole")

    # A proxy may pass half a file off as the whole, and the browser's own cache then keeps that.
    site.dropped.clear()
    site.altered["pyodide.asm.wasm"] = lambda whole: whole[: len(whole) // 2]
    check(page)
    expect(page.locator("#notice")).to_contain_text("pyodide.asm.wasm did not arrive whole")

    site.reset()
    check(page)
    expect(page.locator("#verdict")).to_contain_text("2/3")
    assert "pyodide.asm.wasm" in large_files(site)

    page = restart()
    site.reset()
    page.goto(site.page(FIRST.stub))
    expect(page.locator("#verdict")).to_contain_text("2/3")
    with page.expect_download() as waiting:
        page.click("#save")
    assert waiting.value.path().read_text(encoding="utf-8") == NEARLY
    expect(page.locator("#runtime")).to_have_text("Python is ready")
    assert large_files(site) == []
