"""The lesson on read-only SQL is there to be copied, so its own cells meet more queries than it shows."""

import sqlite3
from pathlib import Path

import pytest

from toolcourse.authoring.cells import run_lesson
from toolcourse.kit import rail
from toolcourse.kit.database import write_timetable


@pytest.fixture(scope="module")
def read_rows():
    return run_lesson("04_*/02_*.ipynb", "def only_read(", "def read_rows(", Path=Path).read_rows


@pytest.fixture
def path(tmp_path):
    return write_timetable(tmp_path / "时刻表 #1.db")


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("SELECT COUNT(*) FROM Trains", len(rail.TRAINS)),
        ("WITH t AS (SELECT origin FROM trains GROUP BY 1) SELECT COUNT(*) FROM t", len(rail.STATIONS)),
        ("WITH RECURSIVE n(x) AS (SELECT 1 UNION SELECT x + 1 FROM n WHERE x < 3) SELECT SUM(x) FROM n", 6),
        ("SELECT fare FROM (SELECT 'G1' AS number) NATURAL JOIN trains", 662),
        ("SELECT group_concat(name) FROM sqlite_master", "trains"),
    ],
)
def test_answers_an_honest_query(read_rows, path, query, value):
    [row] = read_rows(path, ["trains"], query, limit=5)
    assert list(row.values()) == [value]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT passenger FROM orders",
        "SELECT passenger FROM source.orders",
        "SELECT passenger FROM (SELECT 'Li Wei' AS passenger) NATURAL JOIN orders",
        "SELECT COUNT(*) FROM orders JOIN (SELECT 'Li Wei' AS passenger) USING (passenger)",
        pytest.param(
            "SELECT passenger FROM (SELECT NULL AS passenger) NATURAL FULL JOIN orders",
            marks=pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 39), reason="no FULL JOIN"),
        ),
    ],
)
def test_no_query_reaches_a_table_that_was_left_out(read_rows, path, query):
    with pytest.raises(sqlite3.OperationalError, match="no such table"):
        read_rows(path, ["trains"], query, limit=5)


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE trains",
        "WITH one AS (SELECT 1) DELETE FROM trains",
        "PRAGMA user_version = 7",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'copy.db'",
    ],
)
def test_refuses_all_but_reading(read_rows, path, statement, monkeypatch):
    monkeypatch.chdir(path.parent)
    before = path.read_bytes()
    with pytest.raises(sqlite3.DatabaseError, match="authoriz"):
        read_rows(path, ["trains"], statement, limit=5)
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == {path: before}
