"""CSV files as an LMS writes them and as a spreadsheet saves them again."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from toolcourse.course.text import decode
from toolcourse.errors import CourseError

TABLE_MB = 50
WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files begin
INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")
EDGES = re.compile(r"^[\s\u200b\u2060\ufeff]+|(?<![\s\u200b\u2060\ufeff])[\s\u200b\u2060\ufeff]+$")
NUMBER = re.compile(
    r"(\d+([.,](\d\d?|\d{4,})?)?|[.,]\d\d?)([Ee][+-]\d\d)?"
)  # 1,000 could be one or a thousand


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def __getitem__(self, index: int) -> str:
        return EDGES.sub("", self.cells[index]) if 0 <= index < len(self.cells) else ""

    def index(self, *names: str) -> int:
        """In a header, the first column with one of these names, or -1."""
        wanted = {heading(name) for name in names}
        return next((n for n, cell in enumerate(self.cells) if heading(cell) in wanted), -1)

    def indices(self, *names: str) -> list[int]:
        """The columns that a header has of these, in the order of the names."""
        return [found for name in names if (found := self.index(name)) >= 0]


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[Row]  # none is empty
    delimiter: str
    guessed_encoding: str  # empty for Unicode, which is never misread

    def header(self, *required: str) -> Row | None:
        """The first row that has all of these names. People put a title above it."""
        return next((row for row in self.rows if len(row.indices(*required)) == len(required)), None)

    def below(self, header: Row) -> list[Row]:
        """Where two files were joined, the header comes again, and is left out."""
        return [row for row in self.rows if row.line > header.line and row.cells != header.cells]


def read_table(path: Path) -> Table:
    if not path.is_file():
        raise CourseError(f"There is no file at {path}.")
    if path.stat().st_size > TABLE_MB * 10**6:
        raise CourseError(f"{path} is larger than {TABLE_MB} MB, which is too large for a class.")
    data = path.read_bytes()
    if data.startswith(WORKBOOK):
        raise CourseError(f"{path} is a workbook. Save it as CSV UTF-8.")
    decoded = decode(data)
    if "\0" in decoded.text:
        raise CourseError(f"{path} is not text when read as {decoded.encoding}. Save it as CSV UTF-8.")
    try:
        readings = {delimiter: _parse(decoded.text, delimiter) for delimiter in ",;\t"}
    except csv.Error as error:
        raise CourseError(f"{path} could not be read as CSV: {error}.") from None
    delimiter = max(readings, key=lambda each: _width(readings[each]))
    return Table(path, readings[delimiter], delimiter, decoded.encoding if decoded.guessed else "")


def table_bytes(rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    # Excel garbles anything beyond ASCII unless the file starts with a byte order mark.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def from_text(cell: str) -> str:
    """The reverse of `as_text`."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma. None for anything that is not plainly one number."""
    cell = fold(cell).removeprefix("'")
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def fold(text: str) -> str:
    """What is left when case, spacing, a curly apostrophe and the width of letters make no difference."""
    return " ".join(normalize("NFKC", INVISIBLE.sub("", text)).casefold().replace("’", "'").split())


def heading(text: str) -> str:
    """`SIS User ID`, `sis_user_id` and `SISUserID` are one column."""
    return re.sub(r"[\s_-]", "", fold(text))


def _parse(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return [Row(reader.line_num, cells) for cells in reader if fold("".join(cells))]


def _width(rows: list[Row]) -> int:
    """The commonest number of cells in a row, which is greatest when the delimiter is the right one."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)
