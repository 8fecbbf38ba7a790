"""The ticket office: a sample timetable, and the tickets sold. Replace it with your own service."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Train:
    number: str
    origin: str
    destination: str
    departs: str
    fare: int  # in yuan


TRAINS = [
    Train("G1", "Beijing", "Shanghai", "07:00", 662),
    Train("G2", "Shanghai", "Beijing", "09:00", 662),
    Train("G7502", "Hangzhou", "Shanghai", "08:10", 73),
    Train("G7311", "Shanghai", "Hangzhou", "07:30", 73),
    Train("D3125", "Shanghai", "Hangzhou", "13:40", 56),
]


class TicketOffice:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.trains = {train.number: train for train in TRAINS}
        self._run("CREATE TABLE IF NOT EXISTS tickets (key TEXT PRIMARY KEY, owner TEXT, ticket TEXT)")

    def sell(self, key: str, owner: str, ticket: str) -> None:
        """Sell once for each key. The database sees to that, so it holds across processes too."""
        self._run("INSERT INTO tickets VALUES (?, ?, ?) ON CONFLICT (key) DO NOTHING", key, owner, ticket)

    def sold_to(self, owner: str) -> list[str]:
        rows = self._run("SELECT ticket FROM tickets WHERE owner = ? ORDER BY rowid", owner)
        return [ticket for (ticket,) in rows]

    def _run(self, statement: str, *values: str) -> list[tuple]:
        # Tools run in threads, so each statement has a connection of its own.
        with closing(sqlite3.connect(self.file)) as database, database:
            return database.execute(statement, values).fetchall()
