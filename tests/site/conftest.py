"""The whole site, served under a sub-path, and Chromium to read it with."""

import importlib.util
import os
import shutil
import threading
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.site import bundle
from toolcourse.site.build import build_whole_site

PATIENCE_MS = 120_000  # for a loaded machine; nothing here is timed


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"The browser tests cannot run: {reason}")


@dataclass
class Served:
    folder: Path
    url: str = ""
    requested: list[str] = field(default_factory=list)  # every path that the server was asked for

    def page(self, path):
        """The address of a lesson or exercise, from its path in the repository."""
        return f"{self.url}{path.with_suffix('')}/"


@pytest.fixture(scope="module")
def browser():
    if not importlib.util.find_spec("playwright"):
        unavailable("playwright, of the `ci` dependency group, is not installed.")
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        unavailable("Chromium is not on the PATH.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    try:
        list(bundle.build(catalog.course_root()))
    except (CourseError, OSError) as error:  # no Node, no network, or a read-only clone
        unavailable(error)
    served = Served(tmp_path_factory.mktemp("www") / "course")
    list(build_whole_site(served.folder))

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            served.requested.append(urlsplit(self.path).path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served.folder.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        served.url = f"http://127.0.0.1:{server.server_port}/course/"
        yield served
        server.shutdown()


@pytest.fixture
def reader(browser, site):
    """A new browser profile. The test fails if a script throws or a request leaves the site."""
    context = browser.new_context()
    context.set_default_timeout(PATIENCE_MS)
    faults, requests = [], []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("request", lambda request: requests.append(request.url))
    site.requested.clear()
    yield context
    context.close()
    assert not faults
    assert [url for url in requests if not url.startswith((site.url, "blob:", "data:"))] == []


@pytest.fixture
def page(reader):
    return reader.new_page()


@pytest.fixture
def expect(browser):
    return importlib.import_module("playwright.sync_api").expect
