"""Every page can be read whole, on a phone and on a laptop."""

from pathlib import Path

import pytest

from toolcourse.course import catalog

MEASURE = Path(__file__).with_name("cut_off.js").read_text(encoding="utf-8")
LESSON = catalog.chapters()[0].lessons[0].path  # with both sidebars, so no page has less room
PHONE, LAPTOP = {"width": 375, "height": 740}, {"width": 1280, "height": 800}


def pages_with(site, markup=""):
    """The HTML of each page that holds this markup, by its address."""
    pages = {
        path.parent: path.read_text(encoding="utf-8") for path in sorted(site.folder.rglob("index.html"))
    }
    return {
        f"{site.url}{folder.relative_to(site.folder).as_posix()}/": html
        for folder, html in pages.items()
        if markup in html
    }


def assert_every_page_fits(screen, page, site):
    page.set_viewport_size(screen)
    # The page's own watcher would fit each article a second time, while it is being measured.
    page.add_init_script("window.ResizeObserver = class { observe() {} unobserve() {} disconnect() {} }")
    page.goto(site.page(LESSON))
    pages = pages_with(site)
    found = page.evaluate(MEASURE, pages)
    assert found["diagrams"] == sum(html.count('<pre class="diagram">') for html in pages.values()) > 0
    assert not found["faults"], "\n".join(found["faults"][:20])


@pytest.mark.firefox
def test_nothing_is_cut_off_or_too_small_on_a_phone(page, site):
    assert_every_page_fits(PHONE, page, site)


def test_nothing_is_cut_off_or_too_small_on_a_laptop(page, site):
    assert_every_page_fits(LAPTOP, page, site)


@pytest.mark.firefox
def test_a_table_follows_the_screen_and_a_picture_opens_large(page, site, expect):
    page.set_viewport_size(PHONE)
    page.goto(next(iter(pages_with(site, "Recall rises with prompt size"))))
    chart = page.get_by_alt_text("Recall rises with prompt size")
    chart.scroll_into_view_if_needed()
    page.locator("img + .open-large").first.click()
    assert page.locator("dialog.large img").bounding_box()["width"] > 2 * PHONE["width"]
    page.keyboard.press("Escape")
    expect(page.locator("dialog.large")).to_have_count(0)

    page.goto(f"{site.url}reference/glossary/")
    expect(page.locator("table.stacked")).to_have_count(1)
    page.set_viewport_size(LAPTOP)
    expect(page.locator("table.stacked")).to_have_count(0)


def test_wrapped_code_is_copied_as_it_was_written(page, site):
    page.set_viewport_size(PHONE)
    page.goto(site.page(LESSON))
    page.evaluate("addEventListener('copy', ({ target }) => (window.copied = target.value))")
    page.locator(".md-code__button").first.click()
    assert page.evaluate("copied") == page.locator(".highlight code").first.text_content().rstrip()
