"""GitHub Classroom: repositories named ASSIGNMENT-ACCOUNT or ASSIGNMENT-TEAM, and the roster of accounts."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from toolcourse.classroom.intake.archives import Item
from toolcourse.classroom.lms.interface import Claim, Lms
from toolcourse.classroom.people import Person, Receipt
from toolcourse.classroom.tables import fold, read_table
from toolcourse.errors import CourseError

ROSTER = "classroom_roster.csv"
ARCHIVE = re.compile(r"(-main|-master)?(\.zip)?$")  # what "Download ZIP" adds to a repository's name


class GitHubClassroom(Lms):
    name = "GitHub Classroom"

    def __init__(self, roster: Path) -> None:
        table = read_table(roster)
        header = table.header("github_username")
        if not header or (identifier := header.index("identifier", "roster_identifier")) < 0:
            raise CourseError(
                f"{roster} is not a roster: it needs the columns identifier and github_username."
            )
        account, group = header.index("github_username"), header.index("group_name")
        self._owners: dict[str, dict[str, Person]] = defaultdict(dict)  # by how a repository's name ends
        for row in table.below(header):
            student = row[identifier] or row[account]
            if row[account]:
                self._owners[_slug(row[account])][student] = Person(student, self.name, lms_name=row[account])
            if len(self._owners[_slug(row[account])]) > 1:
                raise CourseError(f"{roster}:{row.line}: two students have the account {row[account]}.")
            if row[group]:
                person = Person(student, self.name, lms_name=row[account], team=row[group])
                self._owners[_slug(row[group])][student] = person

    def claims(self, items: Sequence[Item], known_ids: Collection[str]) -> list[Claim]:
        """`hw-li-wei` may be li-wei's or wei's. The title is what most repositories start with."""
        splits = {item.name: found for item in items if (found := self._splits(item.name))}
        titles = Counter(title for found in splits.values() for title in found)
        claims = []
        for name, found in splits.items():
            owners = self._owners[found[max(found, key=titles.__getitem__)]]
            claims += [Claim(person, Receipt(name), name) for person in owners.values()]
        return claims

    def _splits(self, name: str) -> dict[str, str]:
        """Each owner that a repository's name ends with, by the title that is then left."""
        words = _slug(ARCHIVE.sub("", name, count=1)).split("-")
        splits = {"-".join(words[:n]): "-".join(words[n:]) for n in range(len(words))}
        return {title: owner for title, owner in splits.items() if self._owners.get(owner)}


def _slug(name: str) -> str:
    return re.sub(r"\W+", "-", fold(name)).strip("-")
