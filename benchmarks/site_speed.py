"""The site's weight and speed in Chromium, as a Markdown table.

    python benchmarks/site_speed.py

Needs Node, Chromium and the `ci` dependency group. A check is timed from the key press to the verdict on
the page. The local pytest runs the same checks against the same answer, in a new work folder.
"""

import gzip
import math
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from toolcourse.course import catalog
from toolcourse.site.build import build_whole_site

TIMED = ["first_tool", "agent_loop", "long_term_memory", "plan_a_trip"]
REPEATS = 5
READY = "#runtime:text-is('Python is ready')"
PATIENCE_MS = 120_000
LINKS = {"Loopback": (math.inf, 0.0), "10 Mbit/s, 100 ms": (10e6, 0.1)}
CHUNK = 32_000
TIME_A_MOVE = """async (stem) => {
  const [start, old] = [performance.now(), document.querySelector("#runtime")];
  document.querySelector(`.md-nav a[href$='${stem}/']`).click();
  for (;;) {
    await new Promise(requestAnimationFrame);
    const status = document.querySelector("#runtime");
    if (status !== old && status.textContent === "Python is ready") return (performance.now() - start) / 1000;
  }
}"""
sent: set[Path] = set()


@dataclass
class Link:
    """What lies between the browser and the server. Chromium's own throttling would miss the worker."""

    bits_a_second: float = math.inf
    delay: float = 0
    free_at: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def carry(self, size: int) -> None:
        """Wait for these bytes' turn. Downloads that overlap share the link."""
        with self.lock:
            self.free_at = done = max(self.free_at, time.monotonic()) + size * 8 / self.bits_a_second
        time.sleep(max(0, done - time.monotonic()))


link = Link()


@cache
def gzipped(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


class Handler(SimpleHTTPRequestHandler):
    """Compresses, and lets the browser keep files for ten minutes, as GitHub Pages does."""

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path.is_dir() else path
        if not path.is_file():
            return self.send_error(404)
        sent.add(path)
        body = gzipped(path)
        time.sleep(link.delay)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        with suppress(ConnectionError):
            for start in range(0, len(body), CHUNK):
                link.carry(len(chunk := body[start : start + CHUNK]))
                self.wfile.write(chunk)
        return None

    def log_message(self, *_: object) -> None:
        pass


def gzipped_since_last_asked() -> int:
    """What the server has sent, without pictures."""
    size = sum(len(gzipped(path)) for path in sent if path.suffix not in (".png", ".jpeg"))
    sent.clear()
    return size


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_seconds(action: Callable[[], object]) -> float:
    action()  # fills caches of bytecode, on both sides
    return statistics.median(seconds(action) for _ in range(REPEATS))


def lesson_weights(browser: Browser, url: str) -> list[int]:
    weights = []
    for lesson in (lesson for chapter in catalog.chapters() for lesson in chapter.lessons):
        with browser.new_page() as page:
            page.route("**/diagrams.js", lambda route: route.abort())
            page.goto(f"{url}/{lesson.path.with_suffix('')}/", wait_until="networkidle")
        weights.append(gzipped_since_last_asked())
    return weights


def open_exercise(page: Page, url: str, exercise: catalog.Exercise) -> None:
    page.goto(f"{url}/{exercise.stub.with_suffix('')}/")
    page.wait_for_selector(READY, timeout=PATIENCE_MS)


def check_in_page(page: Page) -> None:
    page.keyboard.press("Control+Enter")
    page.wait_for_function("document.querySelector('#check').ariaDisabled === 'false'")
    if "✗" in (verdict := page.inner_text("#verdict")) or "✓" not in verdict:
        sys.exit(f"The solution did not pass in the page:\n{verdict}")


def move_to(page: Page, exercise: catalog.Exercise) -> float:
    """Seconds from a click in the menu until the next page has its editor and says that Python is ready."""
    return page.evaluate(TIME_A_MOVE, exercise.stem)


def visit_chapter_1(browser: Browser, url: str, bits_a_second: float, delay: float) -> dict[str, str]:
    """A new reader does the chapter's exercises, comes back to the site, and runs its lessons."""
    link.bits_a_second, link.delay = bits_a_second, delay
    first, *others = catalog.select(["1"], catalog.exercises())
    with browser.new_page() as page:
        page.set_default_timeout(PATIENCE_MS)
        sent.clear()
        cold = seconds(partial(open_exercise, page, url, first))
        moves = [move_to(page, exercise) for exercise in [*others, first, *others]]
        for_exercises = gzipped_since_last_asked()
        again = median_seconds(partial(open_exercise, page, url, first))
        for lesson in catalog.chapters()[0].lessons:
            page.goto(f"{url}/{lesson.path.with_suffix('')}/")
            last = page.locator(".cell").last
            last.get_by_role("button", name="Run").click()
            last.get_by_text("Done", exact=True).wait_for()
        for_lessons = sum(len(gzipped(path)) for path in sent if path.suffix in (".pack", ".zip"))
    return {
        "Chapter 1's exercises, with the editor and Python, gzipped": f"{for_exercises / 1e6:.1f} MB",
        "Further libraries and recordings, to run all its lessons": f"{for_lessons / 1e6:.1f} MB",
        "Until Python is ready, first visit": f"{cold:.1f} s",
        "Until Python is ready, after a reload": f"{again:.1f} s",
        "Until Python is ready, on moving to the next page: median": f"{statistics.median(moves):.2f} s",
        "The same: slowest": f"{max(moves):.2f} s",
    }


def measure(browser: Browser, url: str, work: Path) -> None:
    weights = lesson_weights(browser, url)
    print("| Measure | Result |\n|---|---|")
    for name, weight in [("median", statistics.median(weights)), ("largest", max(weights))]:
        print(f"| Lesson page, {name} of {len(weights)}, gzipped | {weight / 1e3:.0f} KB |")

    columns = [visit_chapter_1(browser, url, *speed) for speed in LINKS.values()]
    print(f"\n| Measure | {' | '.join(LINKS)} |\n|---|---|---|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")

    link.bits_a_second, link.delay = math.inf, 0
    exercises = catalog.select(TIMED, catalog.exercises())
    page = browser.new_page()
    print("\n| Exercise | Re-check in the page | Fresh local pytest | Ratio |\n|---|---|---|---|")
    run = partial(subprocess.run, check=True, capture_output=True)
    run([sys.executable, "-m", "toolcourse", "init", work])
    for exercise in exercises:
        open_exercise(page, url, exercise)
        page.locator(".cm-content").press("ControlOrMeta+a")
        page.keyboard.insert_text(exercise.answer_source)
        in_page = median_seconds(partial(check_in_page, page))
        (work / exercise.stub).write_text(exercise.answer_source, encoding="utf-8")
        local = median_seconds(partial(run, [sys.executable, "-m", "pytest", exercise.checks], cwd=work))
        print(f"| `{exercise.id}` | {in_page:.2f} s | {local:.2f} s | {local / in_page:.1f} times as fast |")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Path(folder, "site")
        list(build_whole_site(site))
        for path in site.glob("assets/**/*.*"):
            gzipped(path)  # now, so that no timed request waits for it
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            measure(browser, f"http://127.0.0.1:{server.server_port}", Path(folder, "work"))
            server.shutdown()


if __name__ == "__main__":
    main()
