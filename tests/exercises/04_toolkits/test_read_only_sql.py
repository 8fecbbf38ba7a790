import sqlite3
from contextlib import closing

import pytest

from toolcourse.kit.checks import attempt, invoke, run, step
from toolcourse.kit.database import write_timetable


@pytest.fixture
def path(tmp_path):
    """The timetable, with one more table. Its column `passenger` holds a count, not a name."""
    path = write_timetable(tmp_path / "timetable.db")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("""CREATE TABLE "live updates" AS SELECT 'G1' AS "group", 9 AS passenger""")
    return path


def expect_rows(query, cases, tip):
    for sql, rows in cases.items():
        invoke(query, sql=sql).equals({"rows": rows}, tip=tip)


@step(1)
def test_runs_any_select(answer, path):
    cases = {
        'SELECT * FROM "live updates"': [("G1", 9)],
        "select count(*) from orders where status != 'deleted'": [(3,)],
        "SELECT COUNT(*) FROM Trains": [(16,)],
        "/* drop-off points */ SELECT chinese_name FROM stations WHERE name = 'Suzhou'": [("苏州",)],
        "WITH cheap AS (SELECT fare FROM trains WHERE fare < 60) SELECT SUM(fare) FROM cheap": [(96,)],
        "WITH t AS (SELECT origin FROM trains GROUP BY 1) SELECT COUNT(*) FROM t": [(7,)],
        "WITH RECURSIVE n(x) AS (SELECT 1 UNION SELECT x + 1 FROM n WHERE x < 2) SELECT x FROM n": [
            (1,),
            (2,),
        ],
    }
    tip = "Do not judge the text. Allow the four actions of a query, and quote every name that you copy."
    expect_rows(run(answer.make_query_tool, path, set()).value, cases, tip)


@step(2)
def test_refuses_everything_else(answer, path):
    query = run(answer.make_query_tool, path, set()).value
    before = path.read_bytes()
    for sql in [
        "REPLACE INTO stations VALUES ('Suzhou', '?')",
        "WITH one AS (SELECT 1) DELETE FROM orders",
        "ALTER TABLE trains RENAME TO buses",
        "DROP TABLE stations",
        "PRAGMA user_version = 7",
        "ATTACH ':memory:' AS other",
        "VACUUM INTO '{}'".format(str(path.with_name("copy.db")).replace("'", "''")),
    ]:
        invoke(query, sql=sql).contains(
            "Send one valid SELECT",
            tip="This should be refused. Deny all that you have not allowed: `mode=ro` alone is not enough.",
        )
    attempt(
        "those statements", lambda: {each.name: each.read_bytes() for each in path.parent.iterdir()}
    ).part(
        "files changed or made", lambda files: [name for name, held in files.items() if held != before]
    ).equals([], tip="A statement must be refused before it runs.")


@step(3)
def test_hidden_columns_read_as_null(answer, path):
    cases = {
        "SELECT * FROM orders WHERE id = 'E1003'": [("E1003", None, "D1911", "2027-03-20", "refunded")],
        "SELECT upper(o.PASSENGER) AS who FROM orders o LIMIT 1": [(None,)],
        "SELECT id FROM orders WHERE passenger = '王芳'": [],
        'SELECT passenger FROM "live updates"': [(9,)],
    }
    query = run(answer.make_query_tool, path, {("orders", "passenger")}).value
    expect_rows(query, cases, "As you copy a table, select NULL in the place of each of its hidden columns.")

    guesses = {
        "SELECT id FROM (SELECT 'Li Wei' AS passenger) NATURAL JOIN orders": [],
        "SELECT id FROM orders JOIN (SELECT '王芳' AS passenger) USING (passenger)": [],
    }
    expect_rows(query, guesses, "A join can get past an authorizer. Query a copy that never held the names.")

    for database in ("main", "source", "src", "original", "real"):
        invoke(query, sql=f"SELECT passenger FROM {database}.orders").lacks(
            "Li Wei", tip="The real file is still within the query's reach. Detach it first."
        )


@step(3)
def test_hides_what_it_is_told_to(answer, path):
    query = run(answer.make_query_tool, path, {("trains", "seats"), ("orders", "date")}).value
    sql = "SELECT passenger, date, seats, fare FROM orders JOIN trains ON number = train WHERE id = 'E1001'"
    expect_rows(query, {sql: [("Li Wei", None, None, 73)]}, "Hide the pairs in `hidden`, and only those.")


@step(4)
def test_a_misspelt_pair_is_refused_at_once(answer, path):
    for table, column in [("orders", "pasenger"), ("order", "passenger"), ("stations", "fare")]:
        attempt(
            f"make_query_tool(path, {{('trains', 'seats'), {(table, column)}}})",
            lambda pair=(table, column): answer.make_query_tool(path, {("trains", "seats"), pair}),
        ).raises(ValueError, tip="Look for each pair in `layout(path)` before you make the tool.").contains(
            column, tip="Say which column could not be found."
        )
