from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import langchain_classic.chains.llm  # noqa: F401  (the toolkit imports it late; here it is loaded only once)
import pytest
import sqlalchemy.dialects.sqlite  # noqa: F401  (likewise)
from sqlalchemy import URL, NullPool, create_engine

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, question, step, tool_messages
from toolcourse.kit.database import write_timetable

CHANGES = [
    "ALTER TABLE trains ADD COLUMN platform TEXT",
    "ALTER TABLE stations ADD COLUMN step_free INTEGER",
    "CREATE TABLE trains_crew (salary INTEGER)",
]
QUERIES = {
    "rows": "SELECT number, fare FROM trains WHERE origin = 'Suzhou'",
    "rows about an error": "SELECT 'Error: signal failure'",
    "a zero": "SELECT COUNT(*) FROM trains WHERE fare < 0",
    "a null": "SELECT MIN(fare) FROM trains WHERE fare < 0",
    "many rows": "SELECT 'a row' FROM trains, stations LIMIT 100",
    "nothing": "SELECT name FROM stations WHERE name = '拉萨'",
    "a bad column": "SELECT price FROM trains",
    "bad syntax": "SELEKT 1",
    "two statements": "SELECT 1; SELECT 2",
    "no text": None,
}


@pytest.fixture
def seen(answer):
    return one_run(answer)


@cache  # one run serves every check
def one_run(answer):
    """What the model is sent, on a database with columns and a table that the sample lacks."""

    def converse():
        calls = [call("sql_db_query", query=query) for query in QUERIES.values()]
        model = ScriptedModel([together(*calls), say("Done.")])
        with TemporaryDirectory() as folder:
            path = write_timetable(Path(folder, "timetable.db"))
            engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool)
            with engine.begin() as connection:
                for change in CHANGES:
                    connection.exec_driver_sql(change)
            answer.build_agent(model, engine).invoke(question("Tell me about the trains."))
        first, last = model.requests[0], model.requests[-1]
        return {
            "tools": first.tool_names,
            "prompt": "\n".join(each.text for each in first.messages if each.type == "system"),
            "results": dict(zip(QUERIES, tool_messages(last.messages), strict=False)),
        }

    return attempt("build_agent(model, engine), then a question", converse)


def result_of(seen, case):
    return seen.part(f"the result of query={QUERIES[case]!r}", lambda got: got["results"][case])


@step(1)
def test_offers_only_the_query_tool(seen):
    seen.part("tools offered", lambda got: got["tools"]).equals(
        ["sql_db_query"], tip="Of the toolkit's tools, keep the one with exactly that name."
    )


@step(2)
def test_the_prompt_has_the_schema_of_two_tables(seen):
    prompt = seen.part("system prompt", lambda got: got["prompt"])
    tip = "This database has columns that the sample lacks. `SQLDatabase` can give you its table info."
    prompt.contains("stations", "chinese_name", "step_free", "trains", "departs", "platform", tip=tip)
    tip = "This database also has `orders` and `trains_crew`. Name the two tables to include."
    prompt.lacks("orders", "Li Wei", "trains_crew", "salary", tip=tip)


@step(3)
def test_a_failure_is_an_error(seen):
    complaints = {
        "a bad column": "no such column: price",
        "bad syntax": "syntax error",
        "two statements": "one statement at a time",
    }
    for case, complaint in complaints.items():
        result_of(seen, case).satisfies(
            lambda message: message.status == "error",
            "status 'error'",
            tip="The tool returns every failure as a success whose text begins with 'Error:'.",
        ).contains(complaint, tip="The model needs the database's complaint to correct its query.")
    result_of(seen, "no text").satisfies(
        lambda message: message.status == "error",
        "status 'error'",
        tip="`handler` gives this call an error result already. Keep its status.",
    )


@step(3)
def test_says_when_there_are_no_rows(seen):
    result_of(seen, "nothing").satisfies(
        lambda message: (message.text, message.status) == ("No rows.", "success"),
        "'No rows.', with status 'success'",
        tip="The tool returns an empty string when a query finds nothing. That is an answer, not a failure.",
    )


@step(3)
def test_leaves_rows_alone(seen):
    for case, rows, tip in [
        ("rows", [("G7214", 40)], ""),
        ("rows about an error", [("Error: signal failure",)], "Only a failure begins with 'Error:'."),
        ("a zero", [(0,)], "A row that holds 0 is still a row."),
        ("a null", [(None,)], "A row that holds NULL is still a row."),
        ("many rows", [("a row",)] * 100, "This query finds 100 rows."),
    ]:
        result_of(seen, case).satisfies(
            lambda message, rows=rows: (message.text, message.status) == (str(rows), "success"),
            "the rows as the tool wrote them, with status 'success'",
            tip,
        )
