import pytest

from toolcourse.course import catalog
from toolcourse.course.untouched import EARLIER_STUBS, is_stub
from toolcourse.student.progress import Progress
from toolcourse.student.workspace import Workspace


@pytest.mark.parametrize(
    ("change", "untouched"),
    [
        (lambda stub: stub, True),
        (lambda stub: "\ufeff" + stub.replace("\n", "\r\n"), True),
        (lambda stub: stub.rstrip(), True),
        (lambda stub: stub + "\n\n", True),
        (lambda stub: stub + "# mine\n", False),
        (lambda stub: "", False),
    ],
    ids=["as it is", "Notepad", "no last newline", "blank lines", "a comment", "emptied"],
)
def test_only_a_real_edit_starts_an_exercise(change, untouched, first_tool, make, tmp_path):
    source = change(first_tool.stub_source).encode()
    assert is_stub(first_tool, source) == untouched
    progress = Progress(Workspace(make.folder(tmp_path, {first_tool.stub: source})))
    assert progress.standing(first_tool).status == ("not started" if untouched else "not checked")


def test_every_earlier_stub_is_of_an_exercise_that_is_still_there():
    assert set(catalog.read_toml(EARLIER_STUBS)) <= {each.id for each in catalog.exercises()}
