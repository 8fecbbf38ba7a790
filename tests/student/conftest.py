import pytest

from toolcourse.student import handout

SOLUTION = '''"""Be polite.

1. `greet` returns "Hello".
2. `part` returns "Goodbye".
"""

# --- answer
greet, part = lambda: "Hello", lambda: "Goodbye"
# --- stub
# greet = part = lambda: None
# --- end
'''
CHECKS = """from toolcourse.kit.checks import run, step

@step(1)
def test_greets(answer):
    run(answer.greet).equals("Hello")

@step(2)
def test_parts(answer):
    run(answer.part).equals("Goodbye")
"""
SETTINGS = """steps = ["greets", "parts"]

[hints]
1 = ["Nudge one.", "Answer one."]
2 = ["Nudge two.", "Answer two."]
"""


class Polite:
    """A work folder whose first exercise, `polite`, has two steps with hints for each."""

    def __init__(self, root):
        self.root = root
        self.answer = root / "exercises/20_ours/01_polite.py"
        self.settings = root / ".course/assignment/tests/exercises/20_ours/01_polite.toml"
        self.record = root / ".course/progress/polite.json"

    def pass_steps(self, *steps):
        greeting, parting = ("Hello" if 1 in steps else ""), ("Goodbye" if 2 in steps else "")
        self.answer.write_text(f"greet, part = lambda: {greeting!r}, lambda: {parting!r}\n")


@pytest.fixture
def polite(tmp_path, make, monkeypatch):
    files = {"assignment.toml": "exercises = []"}
    for stem, name in [("01_polite", "polite"), ("02_polite_again", "polite_again")]:
        files[f"solutions/20_ours/{stem}.py"] = SOLUTION
        files[f"tests/exercises/20_ours/{stem}.toml"] = SETTINGS
        files[f"tests/exercises/20_ours/test_{name}.py"] = CHECKS
    monkeypatch.setattr(handout, "solution_free_wheel", lambda: ("unused.whl", b""))  # slow to make
    list(handout.init(tmp_path / "work", make.folder(tmp_path / "given", files)))
    monkeypatch.chdir(tmp_path / "work")
    return Polite(tmp_path / "work")
