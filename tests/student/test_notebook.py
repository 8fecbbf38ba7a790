import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from toolcourse.errors import CourseError
from toolcourse.student import check, hint, notebook


@pytest.fixture(autouse=True)
def shared_runner(runner, monkeypatch):
    monkeypatch.setattr(notebook, "_runner", lambda: runner)


@pytest.fixture
def cell(capsys):
    """Runs a cell in IPython, and returns all that it showed."""
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell.instance(config=config, user_ns={"check": check})

    def run(source):
        shell.run_cell(source, store_history=True).raise_error()
        return capsys.readouterr().out

    yield run
    shell.cleanup()
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_the_result_is_shown_once_from_any_line(polite, cell):
    for source in [
        "check('polite')",
        "check('polite');",
        "check('polite')\n1 + 1",
        "verdict = check('polite')",
        "verdict = check('polite')\nverdict",
        "print(check('polite'))",
        "display(check('polite'))",
        "[check(name) for name in ['polite']]",
    ]:
        assert cell(source).count("polite  0/2") == 1, source
    assert cell("verdict").count("polite  0/2") == 1  # a later cell may ask to see it again


def test_a_verdict_is_false_until_every_step_passes(polite):
    polite.answer.unlink()
    assert "`course reset polite` brings the stub back" in repr(check("polite"))
    polite.pass_steps(1)
    assert not check("polite")
    polite.pass_steps(1, 2)
    assert check("polite") and check(20.1).passed
    assert not check(20)


def test_a_hint_is_for_the_step_that_fails(polite, capsys):
    polite.pass_steps(1)
    hint("polite")
    assert capsys.readouterr().out == "Hint 1 of 2 for step 2: parts\n  Nudge two.\n"


def test_a_float_that_could_be_two_exercises_is_refused(polite):
    polite.settings.with_name("02_polite_again.toml").rename(
        polite.settings.with_name("10_polite_again.toml")
    )
    with pytest.raises(CourseError, match='Write "20.1" or "20.10"'):
        check(20.10)
