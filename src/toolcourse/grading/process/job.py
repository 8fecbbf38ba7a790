"""One answer to grade, as plain data."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

Confinement = Literal["full", "calls only", "none"]
"""Landlock and seccomp; seccomp alone, which shuts off the network and other processes; neither."""


@dataclass(frozen=True)
class Job:
    """What the answer's process is told. It only names the answer, and says nothing of the checks."""

    imports: list[str]  # the libraries that the stub and the public checks use, which are loaded once
    folder: str  # made for this job, in its runner's own folder, and removed after it
    filename: str
    confinement: Confinement
    user: str | None

    @property
    def scratch(self) -> Path:
        """The answer's working, temporary and home folder."""
        return Path(self.folder, "scratch")

    @property
    def answer(self) -> Path:
        return self.scratch / self.filename

    @property
    def stack(self) -> Path:
        """Where the code was when it had to be stopped."""
        return Path(self.folder, "stack")

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls(**json.loads(text))
