"""One answer to grade, as plain data, and the files through which its process reports."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Job:
    """It only names the answer: whatever the warm parent sees, a later child could read."""

    check_files: list[str]
    imports: list[str]  # what the stub imports, which a warm parent loads once
    folder: str  # made for this job, in its runner's own folder, and removed after it
    filename: str
    confine: bool
    user: str | None

    @property
    def checks(self) -> list[Path]:
        return [Path(name) for name in self.check_files]

    @property
    def scratch(self) -> Path:
        """The answer's working, temporary and home folder."""
        return Path(self.folder, "scratch")

    @property
    def answer(self) -> Path:
        return self.scratch / self.filename

    @property
    def events(self) -> Path:
        """One JSON line for each finished check. A file, so that what was reported survives a kill."""
        return Path(self.folder, "events")

    @property
    def stack(self) -> Path:
        """Where the code was when it had to be stopped."""
        return Path(self.folder, "stack")

    @property
    def trouble(self) -> Path:
        """Why the process could not be set up, which is no fault of the answer."""
        return Path(self.folder, "trouble")

    def to_line(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_line(cls, line: str) -> Self:
        return cls(**json.loads(line))
