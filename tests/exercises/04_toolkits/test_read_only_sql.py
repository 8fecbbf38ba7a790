import sqlite3
from contextlib import closing

import pytest

from toolcourse.kit.checks import attempt, invoke, refused, step
from toolcourse.kit.database import write_timetable

NAMES = ("orders", "passenger")


@pytest.fixture
def path(tmp_path):
    """The timetable, with one more table. Its column `passenger` holds a count, not a name."""
    path = write_timetable(tmp_path / "timetable.db")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("""CREATE TABLE "live updates" AS SELECT 'G1' AS "group", 9 AS passenger""")
    return path


def make(answer, path, *hidden):
    """The call as feedback shows it has the pairs in a fixed order, which a set's repr has not."""
    called = f"make_query_tool(path, hidden=set({list(hidden)}))"
    return attempt(called, lambda: answer.make_query_tool(path, set(hidden)))


def rows_of(made, sql):
    result = invoke(made.value, sql=sql).after(made)
    return result.part("rows", lambda got: [tuple(row) for row in got["rows"]])


@step(1)
def test_runs_any_select(answer, path):
    made = make(answer, path)
    for sql, rows in {
        'SELECT * FROM "live updates"': [("G1", 9)],
        "select count(*) from orders where status != 'deleted'": [(3,)],
        "SELECT COUNT(*) FROM Trains;": [(16,)],
        "/* drop-off points */ SELECT chinese_name FROM stations WHERE name = 'Suzhou'": [("苏州",)],
        "-- a note\nSELECT replace('attach; pragma', ';', ',')": [("attach, pragma",)],
        "WITH cheap AS (SELECT fare FROM trains WHERE fare < 60) SELECT SUM(fare) FROM cheap": [(96,)],
        "WITH t AS (SELECT origin FROM trains GROUP BY 1) SELECT COUNT(*) FROM t": [(7,)],
        "WITH RECURSIVE n(x) AS (SELECT 1 UNION SELECT 2 FROM n) SELECT SUM(x) FROM n": [(3,)],
        "SELECT number FROM trains WHERE fare = '40'": [("G7214",)],  # an INTEGER column reads this as 40
        "SELECT number FROM trains WHERE fare < 0": [],
    }.items():
        rows_of(made, sql).equals(rows)
    rows_of(made, "SELECT 1 FROM trains, trains AS other").part("the number of rows", len).equals(
        256, tip="Return every row that the query finds."
    )


@step(2)
def test_refuses_everything_else(answer, path):
    query = make(answer, path).value
    before = {path.name: path.read_bytes()}

    def changed(_):
        now = {each.name: each.read_bytes() for each in path.parent.iterdir()}
        return sorted(name for name in before | now if before.get(name) != now.get(name))

    for sql in [
        "REPLACE INTO stations VALUES ('Suzhou', '?')",
        "update trains set fare = 0",
        "WITH one AS (SELECT 1) DELETE FROM orders",
        "SELECT 1; DELETE FROM orders",
        "ALTER TABLE trains RENAME TO buses",
        "DROP TABLE stations",
        "CREATE TEMP TABLE notes AS SELECT 1",
        "PRAGMA user_version = 7",
        "PRAGMA query_only = OFF",
        "BEGIN",
        "ATTACH ':memory:' AS other",
        "VACUUM INTO '{}'".format(str(path.with_name("copy.db")).replace("'", "''")),
    ]:
        tip = "This is not one SELECT. Have the authorizer deny every action that a query does not need."
        refused(query, {"sql": sql}, tip).part("files changed or made", changed).equals(
            [], tip="A statement must be refused before it runs."
        )


@step(3)
def test_hidden_columns_read_as_null(answer, path):
    made = make(answer, path, NAMES)
    for sql, rows in {
        "SELECT * FROM orders WHERE id = 'E1003'": [("E1003", None, "D1911", "2027-03-20", "refunded")],
        "SELECT upper(o.PASSENGER) AS who FROM orders o LIMIT 1": [(None,)],
        "SELECT id FROM orders WHERE passenger = '王芳'": [],
    }.items():
        rows_of(made, sql).equals(rows, tip="To a query, `orders.passenger` must be there, and hold NULL.")

    rows_of(made, 'SELECT passenger FROM "live updates"').equals(
        [(9,)], tip="Only the `passenger` of `orders` is hidden."
    )
    for guess in [
        "SELECT id FROM (SELECT 'Li Wei' AS passenger) NATURAL JOIN orders",
        "SELECT id FROM orders JOIN (SELECT '王芳' AS passenger) USING (passenger)",
    ]:
        rows_of(made, guess).equals(
            [], tip="A join can get past an authorizer. Query a copy that does not hold the names."
        )

    for database in ("main", "source", "src", "original", "orig", "real", "disk", "db", "file"):
        invoke(made.value, sql=f"SELECT passenger FROM {database}.orders").lacks(
            "Li Wei", tip="The real table is still within the query's reach."
        )


@step(3)
def test_each_tool_hides_what_it_is_told_to(answer, path):
    several = make(answer, path, ("trains", "seats"), ("orders", "date"), ("orders", "status"))
    others = make(answer, path, ("stations", "chinese_name"), ("live updates", "group"), NAMES)
    whole = make(answer, path, ("stations", "name"), ("stations", "chinese_name"))
    order = "SELECT passenger, date, status, seats, fare FROM orders JOIN trains ON number = train"
    tip = "Each tool hides all the pairs in its own `hidden`, and only those."
    for made, sql, rows in [
        (several, f"{order} WHERE id = 'E1001'", [("Li Wei", None, None, None, 73)]),
        (others, "SELECT * FROM stations WHERE name = 'Suzhou'", [("Suzhou", None)]),
        (others, 'SELECT * FROM "live updates"', [(None, 9)]),
    ]:
        rows_of(made, sql).equals(rows, tip)
    rows_of(whole, "SELECT * FROM stations LIMIT 2").equals(
        [(None, None)] * 2, tip="A table keeps its rows even when all of its columns are hidden."
    )


@step(4)
def test_a_misspelt_pair_is_refused_at_once(answer, path):
    good = [("live updates", "group"), ("trains", "number"), ("trains", "seats")]
    for table, column in [
        ("orders", "pasenger"),
        ("orders", "pass"),
        ("orders", "Passenger"),
        ("order", "passenger"),
        ("Orders", "passenger"),
        ("stations", "fare"),
    ]:
        make(answer, path, *good, (table, column)).if_raised(
            KeyError, f"`layout(path)` has no table {table!r}. That needs a `ValueError` too.", saying=table
        ).raises(ValueError, tip=f"{(table, column)} is not in `layout(path)`.").contains(
            column, tip="Say which column could not be found."
        )
