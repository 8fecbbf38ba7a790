import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcourse.classroom.tables import as_text, from_text, number, read_table, table_bytes


@given(st.lists(st.lists(st.text('=-,;\t"\n 王éa1', max_size=6), min_size=2, max_size=2), max_size=4))
def test_what_is_written_is_read_back(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(
        table_bytes([["id", "a", "b"], *([n, *map(as_text, row)] for n, row in enumerate(rows))])
    )
    read = [[from_text(row[1]).strip(), from_text(row[2]).strip()] for row in read_table(path).rows[1:]]
    assert read == [[cell.strip() for cell in row] for row in rows]


@pytest.mark.parametrize(
    ("cell", "value"),
    [("2.5", 2.5), ("2,5", 2.5), (" ２ ", 2), (".5", 0.5), ("6.00E+00", 6), ("1,000", None), ("nan", None)],
)
def test_a_number_as_people_write_it(cell, value):
    assert number(cell) == value
