"""The site's weight and speed in Chromium, as a Markdown table.

    python benchmarks/site_speed.py

Needs Node, Chromium and the `ci` dependency group. A check is timed from the key press to the verdict on
the page. The local pytest runs the same checks against the same answer, in a new work folder.
"""

import gzip
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from toolcourse.course import catalog
from toolcourse.site.build import build_whole_site

TIMED = ["first_tool", "agent_loop", "long_term_memory", "plan_a_trip"]
REPEATS = 5
READY = "#runtime:text-is('Python is ready')"
sent: set[Path] = set()


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        path = Path(self.translate_path(self.path))
        sent.add(path / "index.html" if path.is_dir() else path)


def gzipped_since_last_asked() -> int:
    """What the server has sent, without pictures."""
    size = sum(
        len(gzip.compress(path.read_bytes(), 6)) for path in sent if path.suffix not in (".png", ".jpeg")
    )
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
    page.wait_for_selector(READY, timeout=120_000)


def check_in_page(page: Page) -> None:
    page.keyboard.press("Control+Enter")
    page.wait_for_function("document.querySelector('#check').ariaDisabled === 'false'")
    if "✗" in (verdict := page.inner_text("#verdict")) or "✓" not in verdict:
        sys.exit(f"The solution did not pass in the page:\n{verdict}")


def measure(browser: Browser, url: str, work: Path) -> None:
    weights = lesson_weights(browser, url)
    print("| Measure | Result |\n|---|---|")
    for name, weight in [("median", statistics.median(weights)), ("largest", max(weights))]:
        print(f"| Lesson page, {name} of {len(weights)}, gzipped | {weight / 1e3:.0f} KB |")

    exercises = catalog.select(TIMED, catalog.exercises())
    page = browser.new_page()
    load = partial(open_exercise, page, url, exercises[0])
    cold = seconds(load)
    print(
        f"| Exercise page with its editor and runtime, gzipped | {gzipped_since_last_asked() / 1e6:.1f} MB |"
    )
    print(f"| Until Python is ready, first visit, over loopback | {cold:.1f} s |")
    print(f"| Until Python is ready, later visits | {median_seconds(load):.1f} s |")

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
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            measure(browser, f"http://127.0.0.1:{server.server_port}", Path(folder, "work"))
            server.shutdown()


if __name__ == "__main__":
    main()
