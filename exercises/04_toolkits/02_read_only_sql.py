"""Replace a list of forbidden words with a limit that holds.

Analysts may query every table, but must change nothing and see no names. The present guard refuses honest
queries and lets harmful ones through.

1. Run a SELECT on any table, whatever words it contains, with or without comments, WITH, WITH RECURSIVE or
   functions such as SUM (those that stand for a table, such as json_each, may be refused). The name of a
   table or column may be a keyword, such as "group", or hold a space, but it never holds a double quote.
2. Have SQLite refuse every other kind of statement, so that no file is changed, attached or made. A refusal
   raises `sqlite3.Error`, which the tool already reports to the model.
3. Make each `(table, column)` in `hidden` read as NULL, however the query gets at it: not even a join may
   confirm a guess. The table keeps all of its rows, and its columns stay in their order.
4. A misspelt pair would hide nothing. If one is not in `layout(path)`, `make_query_tool` raises a
   `ValueError` that names its column.

    query = make_query_tool(path, hidden={("orders", "passenger")})
    query.invoke({"sql": "SELECT id, passenger FROM orders LIMIT 1"})  ->  {"rows": [("E1001", None)]}
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from langchain.tools import BaseTool, ToolException, tool


def layout(path: Path) -> dict[str, list[str]]:
    """The name of each table in the file, with the names of its columns in order."""
    sql = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
             WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' ORDER BY c.cid"""
    tables = {}
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        for table, column in connection.execute(sql):
            tables.setdefault(table, []).append(column)
    return tables


def read_rows(path: Path, hidden: set[tuple[str, str]], sql: str) -> list[tuple]:
    if any(word in sql.upper() for word in ("DROP", "DELETE", "UPDATE", "INSERT")):
        raise sqlite3.Error("not authorized")
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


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
