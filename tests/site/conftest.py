"""The whole site, served under a sub-path, and the browsers to read it with.

A test runs in Chromium. One marked `firefox` runs there too, when pytest is given `--firefox`.
"""

import importlib.util
import io
import os
import shutil
import tempfile
import threading
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.site import bundle
from toolcourse.site.build import build_whole_site

PATIENCE_MS = 120_000  # for a loaded machine; nothing here is timed
PROGRAMS = {
    "chromium": ["chromium", "chromium-browser", "google-chrome"],
    "firefox": ["firefox-esr", "firefox"],
}
# Through this channel Playwright drives an ordinary Firefox by WebDriver BiDi, and needs no build of its own.
OPTIONS = {"chromium": {}, "firefox": {"channel": "moz-firefox"}}
INSERT_TEXT = "text => document.execCommand('insertText', false, text)"


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames:
        both = metafunc.config.getoption("--firefox") and metafunc.definition.get_closest_marker("firefox")
        names = ["chromium", "firefox"] if both else ["chromium"]
        metafunc.parametrize("engine", names, indirect=True, scope="module")


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"The browser tests cannot run: {reason}")


def launch_options(name):
    if not importlib.util.find_spec("playwright"):
        unavailable("playwright, of the `ci` dependency group, is not installed.")
    program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if not program:
        unavailable(f"{name} is not on the PATH.")
    return {"executable_path": program, **OPTIONS[name]}


@dataclass
class Served:
    folder: Path
    url: str = ""
    requested: list[str] = field(default_factory=list)  # every path that the server was asked for
    # By a file's name, a function from its bytes to those that are sent. It reaches the requests of workers,
    # which a route does not in every browser.
    altered: dict = field(default_factory=dict)
    dropped: set[str] = field(default_factory=set)  # the names of files whose connection breaks half way

    def page(self, path):
        """The address of a lesson or exercise, from its path in the repository."""
        return f"{self.url}{path.with_suffix('')}/"

    def reset(self):
        for record in (self.requested, self.altered, self.dropped):
            record.clear()


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, served, *arguments):
        self.served = served
        super().__init__(*arguments, directory=served.folder.parent)

    def handle(self):
        with suppress(ConnectionError):  # the page was left while a file was on its way
            super().handle()

    def send_head(self):
        self.served.requested.append(urlsplit(self.path).path)
        file = Path(self.translate_path(self.path))
        if file.name not in {*self.served.altered, *self.served.dropped}:
            return super().send_head()
        body = self.served.altered.get(file.name, bytes)(file.read_bytes())
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(file))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")  # as GitHub Pages does
        self.end_headers()
        return io.BytesIO(body[: len(body) // 2] if file.name in self.served.dropped else body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def built_site(tmp_path_factory):
    launch_options("chromium")  # with no browser, a build would be wasted
    try:
        list(bundle.build(catalog.course_root()))
    except (CourseError, OSError) as error:  # no Node, no network, or a read-only clone
        unavailable(error)
    folder = tmp_path_factory.mktemp("www") / "course"
    list(build_whole_site(folder))
    return folder


@pytest.fixture(scope="module")
def site(built_site):
    served = Served(built_site)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, served)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        served.url = f"http://127.0.0.1:{server.server_port}/course/"
        yield served
        server.shutdown()


@pytest.fixture(scope="module")
def engine(request):
    """Playwright's type of browser. It lasts for a module only, as it keeps an event loop running."""
    launch_options(request.param)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield getattr(playwright, request.param)


@pytest.fixture(scope="module")
def downloads(engine, tmp_path_factory):
    return tmp_path_factory.mktemp(f"{engine.name}-downloads")


@pytest.fixture(scope="module")
def browser(engine, downloads):
    with engine.launch(downloads_path=downloads, **launch_options(engine.name)) as running:
        yield running


@contextmanager
def expect_saved_file(page, downloads):
    """`page.expect_download` for Firefox, whose downloads have no id, so that Playwright passes over them."""
    waiting = SimpleNamespace()
    yield waiting
    for _ in range(PATIENCE_MS // 50):
        # While a download lasts, its file is empty and has a .part beside it.
        files = [file for file in downloads.iterdir() if file.is_file()]
        if len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size:
            break
        page.wait_for_timeout(50)
    else:
        pytest.fail("Nothing was downloaded.")
    saved = Path(shutil.move(files[0], tempfile.mkdtemp(dir=downloads)))  # which frees its name for the next
    waiting.value = SimpleNamespace(
        suggested_filename=saved.name, path=lambda: saved, save_as=partial(shutil.copy, saved)
    )


@pytest.fixture
def watched(engine, site, downloads):
    """Closes a browser profile after use, and fails if a script threw or a request left the site."""

    def fill_gaps(page):
        page.expect_download = partial(expect_saved_file, page, downloads)
        # BiDi cannot insert text, and Playwright's imitation leaves a stray line in an editor.
        page.keyboard.insert_text = partial(page.evaluate, INSERT_TEXT)

    @contextmanager
    def watch(context):
        context.set_default_timeout(PATIENCE_MS)
        faults, requests = [], []
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("request", lambda request: requests.append(request.url))
        if engine.name == "firefox":
            context.on("page", fill_gaps)
        with context:
            yield context
        assert not faults
        assert [url for url in requests if not url.startswith((site.url, "blob:", "data:"))] == []

    site.reset()
    yield watch
    site.reset()


@pytest.fixture
def reader(browser, watched):
    """A new browser profile."""
    with watched(browser.new_context()) as context:
        yield context


@pytest.fixture
def page(reader):
    return reader.new_page()


@pytest.fixture
def restart(engine, watched, downloads, tmp_path):
    """Each call quits the browser, if it is running, starts it on one profile on disk, and returns a page."""
    options = {"downloads_path": downloads, **launch_options(engine.name)}
    with ExitStack() as running:

        def start():
            running.close()
            context = engine.launch_persistent_context(tmp_path / "profile", **options)
            return running.enter_context(watched(context)).new_page()

        yield start


@pytest.fixture
def expect(engine):
    return importlib.import_module("playwright.sync_api").expect
