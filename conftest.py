"""Settings for every test and lesson: offline and untraced, whatever the environment says."""

import os
import tempfile
from pathlib import Path

import pytest

from toolcourse.course.environment import go_offline

go_offline()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each kernel would compile LangChain anew

JOURNAL = pytest.StashKey[Path]()

collect_ignore_glob = ["chapters/*/[!0-9]*.ipynb", "chapters/[!0-9]*.ipynb"]  # a student's own notebooks


def pytest_addoption(parser):
    parser.addoption("--live", action="store_true", help="also run the tests that call the configured model")
    parser.addoption("--local-model", action="store_true", help="also run the tests that need `course model`")
    parser.addoption("--firefox", action="store_true", help="run the marked browser tests in Firefox too")


def pytest_runtest_setup(item):
    if item.get_closest_marker("local_model") and not item.config.getoption("--local-model"):
        pytest.skip("needs the local model: run `course model` and pass --local-model")
    if item.get_closest_marker("live") and not item.config.getoption("--live"):
        pytest.skip("calls a live model: set COURSE_MODEL and pass --live")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Add our own checks after a lesson's last cell, while nbval's kernel is still up."""
    report = yield
    if isinstance(collector, pytest.File) and collector.path.suffix == ".ipynb" and report.passed:
        report.result.append(RecordingsAreUsed.from_parent(collector, name="recordings"))
        report.result.append(CellsRunAgain.from_parent(collector, name="rerun"))
    return report


class RecordingsAreUsed(pytest.Item):
    def runtest(self):
        from toolcourse.authoring import record
        from toolcourse.kit.model import journal

        uses = journal.read(self.config.stash[JOURNAL])
        lesson = self.path.relative_to(self.config.rootpath).as_posix()
        if unused := record.unused(record.all_recordings(), lesson, uses):
            pytest.fail(
                f"{len(unused)} replies are unused. Run: course author record {lesson}", pytrace=False
            )


class CellsRunAgain(pytest.Item):
    """A reader may run any cell again. The kernel has done its imports by now, so this adds little time."""

    def runtest(self):
        code = [cell.source for cell in self.parent.nb.cells if cell.cell_type == "code"]
        # Backwards, each cell meets what the later ones left behind. Forwards, it meets what it left itself.
        for source in reversed(code):
            self.run_cell(source, "after the later cells")
        for source in code:
            self.run_cell(source, "in order")
            self.run_cell(source, "twice in a row")

    def reportinfo(self):
        return self.path, None, f"{self.path.name}: {self.name}"

    def run_cell(self, source, when):
        reply = self.parent.kernel.kc.execute_interactive(
            source,
            allow_stdin=False,
            timeout=self.config.option.nbval_cell_timeout,
            output_hook=lambda _: None,
        )["content"]
        if reply["status"] != "ok":
            error = f"{reply.get('ename')}: {reply.get('evalue')}"
            pytest.fail(f"This cell fails when run again {when}, with {error}\n\n{source}", pytrace=False)


def pytest_configure(config):
    """Kernels inherit the variable, and note there each recorded reply that they use."""
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    config.stash[JOURNAL] = Path(folder.name, "journal")
    os.environ["COURSE_RECORDING_JOURNAL"] = str(config.stash[JOURNAL])
