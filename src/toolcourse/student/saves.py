"""Notice saves by looking, because file events never arrive from WSL drives, shares and some containers."""

from collections.abc import Iterable
from pathlib import Path


class Saves:
    """Timestamps find a save to any file. The file in hand is read too, as some drives keep coarse time."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._stamps = {path: _stamp(path) for path in paths}
        self._contents: dict[Path, bytes] = {}

    def mark_seen(self, path: Path) -> None:
        """Call this just before grading a file, so that only later saves count."""
        self._stamps[path] = _stamp(path)
        self._contents[path] = _content(path)

    def changed(self, path: Path) -> bool:
        """Whether the file in hand differs from what was graded."""
        content = _content(path)
        # Editors empty or remove a file for a moment while they save it.
        return bool(content) and content != self._contents.get(path)

    def touched(self) -> list[Path]:
        """The files saved since the last call, the latest last."""
        now = {path: stamp for path in self._stamps if (stamp := _stamp(path))}
        saved = [path for path, stamp in now.items() if stamp != self._stamps[path]]
        self._stamps.update(now)
        return sorted(saved, key=now.__getitem__)


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
