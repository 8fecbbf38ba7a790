"""Make the student's fixtures in this folder by using the first release, commit 58e0449, as a student would.

    git archive 58e0449 | tar x -C OLD
    (cd OLD && PYTHONPATH=src python -m toolcourse author site)
    python tests/released/make_student_fixtures.py OLD

work_folder.zip    an assignment's work folder, less its lessons, pages and wheel, which `update` writes again
submission.zip     what `course submit` made of it
browser.json       localStorage after two exercises, a hint, a reset and a quiz
quiz.json          the position of each question's right option, by the id that its choices are kept under
stubs.zip          the page's download with nothing written, which has every stub
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
OLD = Path(sys.argv[1]).resolve()
CHAPTER = "exercises/01_tool_concepts"
HOMEWORK = {
    "assignment.toml": 'title = "Homework 1"\nexercises = [1]\n',
    "solutions/20_ours/01_greet.py": (
        '"""Greet a traveller.\n\n1. `greet` returns "Hello, " and the name.\n"""\n\n\ndef greet(name):\n'
        '    # --- answer\n    return "Hello, " + name\n    # --- stub\n    # pass\n    # --- end\n'
    ),
    "tests/exercises/20_ours/01_greet.toml": (
        'steps = ["greets"]\nhints = ["Join.", "Use +.", "Return it."]\n'
    ),
    "tests/exercises/20_ours/test_greet.py": (
        "from toolcourse.kit.checks import run, step\n\n\n@step(1)\ndef test_greets(answer):\n"
        '    run(answer.greet, "Li").equals("Hello, Li")\n'
    ),
}


def course(*arguments, cwd):
    command = [sys.executable, "-m", "toolcourse", *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(OLD / "src")}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def make_work_folder(scratch):
    """Returns the answers that it wrote: one that fails its third step, and one that passes."""
    write(scratch / "homework", HOMEWORK)
    course("init", "work", "--assignment", "homework", cwd=scratch)
    work = scratch / "work"
    answers = {
        "01_first_tool": course("solution", "first_tool", cwd=work).replace(" * passengers", ""),
        "02_read_schema": course("solution", "read_schema", cwd=work),
    }
    write(work, {f"{CHAPTER}/{stem}.py": text for stem, text in answers.items()})
    write(work, {"exercises/20_ours/01_greet.py": 'def greet(name):\n    return f"Hello, {name}"\n'})
    write(work, {f"{CHAPTER}/04_agent_loop.py": "# a first try\n"})
    for command in ["reset agent_loop", "check --all", "hint first_tool", "hint greet"]:
        course(*command.split(), cwd=work)
    course("submit", "--student", "李雷 01", "--out", (HERE / "submission.zip").resolve(), cwd=work)
    with zipfile.ZipFile(HERE / "work_folder.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(work.rglob("*")):
            name = path.relative_to(work)
            is_bulk = name.parts[0] in ("chapters", "site") or path.suffix in (".whl", ".pyc")
            if path.is_file() and not is_bulk:
                archive.write(path, name)
    return answers


def use_site(page, url, answers):
    page.goto(f"{url}/progress/")
    page.fill("#student", "李雷 01")
    with page.expect_download() as waiting:
        page.click("#hand-in button")
    waiting.value.save_as(HERE / "stubs.zip")
    for stem, source in [("04_agent_loop", "# a first try\n"), *answers.items()]:
        page.goto(f"{url}/{CHAPTER}/{stem}/")
        page.get_by_role("textbox", name="Your answer").focus()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(source)
        if stem in answers:
            page.click("#check")
            page.wait_for_selector("#verdict .feedback")
        else:
            page.click("#reset")
    page.goto(f"{url}/{CHAPTER}/01_first_tool/")
    page.get_by_text("Hint 1 of 3").click()
    page.get_by_text("Hint 2 of 3").wait_for()
    page.goto(f"{url}/chapters/01_tool_concepts/03_from_loop_to_agent/")
    first, second = page.locator(".question").all()[:2]
    first.locator(".wrong summary").first.click()
    second.locator(".right summary").click()
    stored = page.evaluate("({ ...localStorage })")
    save_json("browser.json", {key: text for key, text in stored.items() if key.startswith("toolcourse:")})


def list_questions():
    right = {}
    for path in (OLD / "_build/chapters").rglob("index.html"):
        for question in path.read_text(encoding="utf-8").split('data-question="')[1:]:
            options = re.findall('<details class="(right|wrong)"', question)
            right[question.partition('"')[0]] = options.index("right")
    save_json("quiz.json", right)


def save_json(name, data):
    text = json.dumps(data, indent=1, sort_keys=True, ensure_ascii=False)
    (HERE / name).write_text(f"{text}\n", encoding="utf-8")


with tempfile.TemporaryDirectory() as folder:
    written = make_work_folder(Path(folder))
list_questions()
handler = partial(SimpleHTTPRequestHandler, directory=OLD / "_build")
with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    tab.set_default_timeout(120_000)
    use_site(tab, f"http://127.0.0.1:{server.server_port}", written)
    server.shutdown()
