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

ROWS = "SELECT number, fare FROM trains WHERE origin = 'Suzhou'"
ROWS_ABOUT_AN_ERROR = "SELECT 'Error: signal failure'"
NOTHING = "SELECT name FROM stations WHERE name = '拉萨'"
BAD_COLUMN = "SELECT price FROM trains"
QUERIES = [ROWS, ROWS_ABOUT_AN_ERROR, NOTHING, BAD_COLUMN]


@pytest.fixture
def requests(answer):
    return one_run(answer)


@cache  # one run serves every check
def one_run(answer):
    """What the model is sent, on a database with a column and a table that the sample lacks."""
    model = ScriptedModel([together(*(call("sql_db_query", query=each) for each in QUERIES)), say("Done.")])

    def converse(engine):
        answer.build_agent(model, engine).invoke(question("Tell me about the trains."))
        return model.requests

    with TemporaryDirectory() as folder:
        path = write_timetable(Path(folder, "timetable.db"))
        engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool)
        with engine.begin() as connection:
            connection.exec_driver_sql("ALTER TABLE trains ADD COLUMN platform TEXT")
            connection.exec_driver_sql("CREATE TABLE staff (salary INTEGER)")
        return attempt("build_agent(model, engine), then a question", lambda: converse(engine))


def result_of(requests, query):
    label = f"the result of {query}"
    return requests.part(label, lambda sent: tool_messages(sent[-1].messages)[QUERIES.index(query)])


@step(1)
def test_offers_only_the_query_tool(requests):
    requests.part("tools offered", lambda sent: sent[0].tool_names).equals(
        ["sql_db_query"], tip="A toolkit is not a tool. Get its tools, and keep the one with that name."
    )


@step(2)
def test_the_prompt_has_the_schema_of_two_tables(requests):
    prompt = requests.part("system prompt", lambda sent: sent[0].messages[0].text)
    prompt.contains(
        "stations", "chinese_name", "departs", "platform", tip="Ask the `SQLDatabase` for its table info."
    )
    prompt.lacks("orders", "Li Wei", "salary", tip="Name the tables to include, and the rest stay out.")


@step(3)
def test_a_failure_is_an_error(requests):
    result_of(requests, BAD_COLUMN).satisfies(
        lambda message: message.status == "error" and "no such column: price" in message.text,
        "status 'error', and the database's complaint",
        tip="The tool returns a failure as text. How does that text begin? Is your middleware in the agent?",
    )


@step(3)
def test_says_when_there_are_no_rows(requests):
    result_of(requests, NOTHING).satisfies(
        lambda message: (message.text, message.status) == ("No rows.", "success"),
        "'No rows.', with status 'success'",
        tip="The tool returns an empty string when a query finds nothing. That is an answer, not a failure.",
    )


@step(3)
def test_leaves_rows_alone(requests):
    for query, rows in [(ROWS, "[('G7214', 40)]"), (ROWS_ABOUT_AN_ERROR, "[('Error: signal failure',)]")]:
        result_of(requests, query).satisfies(
            lambda message, rows=rows: (message.text, message.status) == (rows, "success"),
            f"{rows!r}, with status 'success'",
            tip="Rows can contain any word. Only a failure begins with 'Error:'.",
        )
