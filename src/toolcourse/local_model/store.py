"""Where the model and its runtime are kept: one folder for all of a user's work folders."""

import hashlib
import os
import sysconfig
from pathlib import Path

from toolcourse.errors import CourseError
from toolcourse.local_model import pins

GGUF_MAGIC = b"GGUF"


def folder() -> Path:
    from platformdirs import user_cache_path  # here, since the page imports this module and lacks that

    chosen = os.environ.get("COURSE_MODEL_DIR", "").strip()
    return Path(chosen).expanduser().resolve() if chosen else user_cache_path("toolcourse", appauthor=False)


def runtime() -> Path:
    return folder() / f"{pins.RUNTIME_PACKAGE}-{pins.RUNTIME_VERSION}-{sysconfig.get_platform()}"


def weights() -> Path:
    return folder() / f"{pins.NAME}-{pins.REVISION[:8]}-{pins.QUANTIZATION}.gguf"


def checksum() -> Path:
    return weights().with_suffix(".sha256")


def downloads() -> Path:
    return folder() / f"download-{pins.REVISION[:8]}"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def weights_are_whole() -> bool:
    if not (weights().is_file() and checksum().is_file()):
        return False
    return checksum().read_bytes() == digest(weights()).encode()


def require_gguf(path: Path) -> None:
    if not path.is_file():
        raise CourseError(f"There is no model file at {path}.")
    with path.open("rb") as file:
        if file.read(len(GGUF_MAGIC)) != GGUF_MAGIC:
            raise CourseError(f"{path} is not a GGUF file. A download that failed often leaves a web page.")


def ready_file(own_file: Path | None) -> Path:
    """The file to load, once it and the runtime are known to be there."""
    if not runtime().is_dir() or not (own_file or weights().is_file()):
        raise CourseError("The local model is not on this machine yet. Run `course model` to get it.")
    if own_file:
        require_gguf(own_file)
    elif not weights_are_whole():  # damaged weights often load, and then talk nonsense
        raise CourseError(f"{weights()} is damaged. Run `course model` to replace it.")
    return own_file or weights()
