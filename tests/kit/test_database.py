import sqlite3
from contextlib import closing

import pytest

from toolcourse.kit import rail
from toolcourse.kit.database import write_timetable


def test_holds_all_of_the_sample_data(tmp_path):
    with closing(sqlite3.connect(write_timetable(tmp_path / "时刻表 #1.db"))) as connection:
        connection.row_factory = sqlite3.Row
        stations, trains, orders = (
            [dict(row) for row in connection.execute(f"SELECT * FROM {table}")]
            for table in ("stations", "trains", "orders")
        )
    assert {row["name"]: row["chinese_name"] for row in stations} == rail.CHINESE_NAMES
    assert trains == rail.TRAINS
    assert {row.pop("id"): row for row in orders} == rail.ORDERS


def test_leaves_an_existing_file_alone(tmp_path):
    path = tmp_path / "mine.db"
    path.write_bytes(b"precious")
    with pytest.raises(FileExistsError):
        write_timetable(path)
    assert path.read_bytes() == b"precious"
