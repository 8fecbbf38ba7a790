"""The sample data of `rail` as a SQLite file."""

import sqlite3
from contextlib import closing
from pathlib import Path

from toolcourse.kit import rail

SCHEMA = """
CREATE TABLE stations (name TEXT NOT NULL PRIMARY KEY, chinese_name TEXT NOT NULL);
CREATE TABLE trains (number TEXT NOT NULL PRIMARY KEY, origin TEXT NOT NULL, destination TEXT NOT NULL,
    departs TEXT NOT NULL, arrives TEXT NOT NULL, fare INTEGER NOT NULL, seats INTEGER NOT NULL);
CREATE TABLE orders (id TEXT NOT NULL PRIMARY KEY, passenger TEXT NOT NULL, train TEXT NOT NULL,
    date TEXT NOT NULL, status TEXT NOT NULL);
"""


def write_timetable(path: str | Path) -> Path:
    """Write the tables `stations`, `trains` and `orders` to a new file, and return its path.

    A file that is already there raises `FileExistsError` and is left as it was.
    """
    path = Path(path)
    path.touch(exist_ok=False)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(f"BEGIN;{SCHEMA}")  # one transaction, so one write to the disk
        connection.executemany("INSERT INTO stations VALUES (?, ?)", rail.CHINESE_NAMES.items())
        connection.executemany(
            "INSERT INTO trains VALUES (:number, :origin, :destination, :departs, :arrives, :fare, :seats)",
            rail.TRAINS,
        )
        connection.executemany(
            "INSERT INTO orders VALUES (:id, :passenger, :train, :date, :status)",
            ({"id": order_id, **order} for order_id, order in rail.ORDERS.items()),
        )
    return path
