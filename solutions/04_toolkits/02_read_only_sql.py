"""Replace a list of forbidden words with a limit that holds.

Analysts may query every table, but must change nothing and see no names. The present guard refuses honest
queries and lets harmful ones through.

1. Run a SELECT on any table, whatever words it contains, with or without functions, comments or WITH.
2. Have SQLite refuse every other kind of statement, so that no file is changed, attached or made. A refusal
   raises `sqlite3.Error`, which the tool already reports to the model.
3. Make each `(table, column)` in `hidden` read as NULL, however the query gets at it. An authorizer does that
   by answering `sqlite3.SQLITE_IGNORE` to a read.

    query = make_query_tool(path, hidden={("orders", "passenger")})
    query.invoke({"sql": "SELECT id, passenger FROM orders LIMIT 1"})  ->  {"rows": [("E1001", None)]}
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from langchain.tools import BaseTool, ToolException, tool


def read_rows(path: Path, hidden: set[tuple[str, str]], sql: str) -> list[tuple]:
    # --- answer
    def authorize(action: int, table: str | None, column: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_READ:
            return sqlite3.SQLITE_IGNORE if (table, column) in hidden else sqlite3.SQLITE_OK
        if action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION):
            return sqlite3.SQLITE_OK
        return sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(path)) as connection:
        connection.set_authorizer(authorize)
        return connection.execute(sql).fetchall()
    # --- stub
    # if any(word in sql.upper() for word in ("DROP", "DELETE", "UPDATE", "INSERT")):
    #     raise sqlite3.Error("not authorized")
    # with closing(sqlite3.connect(path)) as connection, connection:
    #     return connection.execute(sql).fetchall()
    # --- end


def make_query_tool(path: Path, hidden: set[tuple[str, str]]) -> BaseTool:
    @tool
    def query(sql: str) -> dict:
        """Run one SQLite SELECT. Private columns read as null."""
        try:
            return {"rows": read_rows(path, hidden, sql)}
        except sqlite3.Error as error:
            raise ToolException(f"{error}. Send one valid SELECT.") from error

    query.handle_tool_error = True
    return query
