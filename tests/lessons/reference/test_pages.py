import pytest

from toolcourse.course.catalog import course_root


@pytest.mark.filterwarnings("ignore:.*(sunset|in beta)")
@pytest.mark.parametrize("page", ["cheat-sheet.md", "migration.md"])
def test_every_listing_runs_and_its_assertions_hold(page, listings, run_cell):
    cells = listings(page)
    assert sum("assert " in cell for cell in cells) >= len(cells) - 1 > 5
    for cell in cells:
        run_cell(cell)


def test_the_two_examples_of_settings_agree():
    template = course_root() / "src/toolcourse/student/templates/dot.env.example"
    assert (course_root() / ".env.example").read_text() == template.read_text()
