"""`course model`: get whatever is missing or damaged, and prove that the model answers."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from toolcourse.course.environment import load_settings
from toolcourse.errors import CourseError
from toolcourse.files import write_atomically
from toolcourse.local_model import choice, embedder, pins, runtime, store
from toolcourse.local_model.engine import Engine

GREETING = {"messages": [{"role": "user", "content": "Hello"}], "max_tokens": 4}


def prepare(own_file: Path | None) -> Iterator[str]:
    """Get the course's model ready, or only the runtime if the reader has a GGUF file of their own."""
    load_settings()  # before the hub's client is imported, which is when it reads HF_ENDPOINT
    own_file = own_file.resolve() if own_file else choice.own_file(os.environ.get("COURSE_MODEL", ""))
    if own_file:
        store.require_gguf(own_file)
    with _alone_in_the_store(pins.SOURCE.command):
        yield from _get_what_is_missing(wants_weights=not own_file)
    yield from _prove(own_file)


def prepare_embeddings() -> Iterator[str]:
    """Get the embedding model ready. It needs neither the chat model nor its runtime."""
    load_settings()
    from toolcourse.local_model.download import bytes_held, fetch

    folder, source = embedder.folder(), embedder.SOURCE
    with _alone_in_the_store(source.command):
        if to_fetch := sum(max(0, file.size - bytes_held(file, folder)) for file in embedder.FILES):
            yield f"This downloads {_megabytes(to_fetch)}, and keeps it in {store.folder()}."
            _require_room(to_fetch)
            yield f"Fetching {source.repository} ({embedder.LICENCE}) at revision {source.revision[:8]}."
        for file in embedder.FILES:
            fetch(file, folder, source)
    embedder.vector_of("Hello")
    yield f"{embedder.NAME} is ready. Lessons will use it for any text that has no recorded vector."


@contextmanager
def _alone_in_the_store(command: str) -> Iterator[None]:
    try:
        store.folder().mkdir(parents=True, exist_ok=True)
        with FileLock(store.folder() / "prepare.lock", timeout=0):
            yield
    except Timeout:
        raise CourseError("Another `course model` is at work. Let it finish.") from None
    except OSError as error:
        raise CourseError(_explanation(error, command)) from None


def _get_what_is_missing(*, wants_weights: bool) -> Iterator[str]:
    needs_runtime = not runtime.loads()
    needs_weights = wants_weights and not store.weights_are_whole()
    to_fetch = to_keep = at_most = 0
    if needs_runtime:
        to_fetch, to_keep, at_most = pins.RUNTIME_DOWNLOAD_BYTES, pins.RUNTIME_BYTES, pins.RUNTIME_BYTES
    if needs_weights:
        if store.weights().exists():
            yield f"{store.weights()} is damaged, and will be replaced."
            store.weights().unlink()
        to_fetch += (still_to_come := _weights_still_to_come())
        to_keep += pins.CONVERTED_BYTES
        at_most += still_to_come + pins.CONVERTED_BYTES
    if needs_runtime or needs_weights:
        yield f"This downloads {_megabytes(to_fetch)}, and keeps {_megabytes(to_keep)} in {store.folder()}."
        _require_room(at_most)
    if needs_runtime:
        yield f"Installing llama.cpp, as {pins.RUNTIME_PACKAGE} {pins.RUNTIME_VERSION}."
        runtime.install()
    if needs_weights:
        yield from _get_weights()


def _weights_still_to_come() -> int:
    from toolcourse.local_model.download import bytes_held

    return sum(max(0, file.size - bytes_held(file, store.downloads())) for file in pins.FILES)


def _get_weights() -> Iterator[str]:
    from toolcourse.local_model.convert import convert
    from toolcourse.local_model.download import fetch

    yield f"Fetching {pins.REPOSITORY} ({pins.LICENCE}) at revision {pins.REVISION[:8]}."
    for file in pins.FILES:
        fetch(file, store.downloads())
    yield "Converting the weights to 8 bits."
    draft = store.weights().with_suffix(".part")
    try:
        convert(store.downloads(), draft)
        write_atomically(store.checksum(), store.digest(draft).encode())
        draft.replace(store.weights())
    finally:
        draft.unlink(missing_ok=True)
    shutil.rmtree(store.downloads())


def _prove(own_file: Path | None) -> Iterator[str]:
    started = time.monotonic()
    with Engine(own_file) as engine:
        engine.complete(GREETING)
    yield f"{engine.name} is ready: it loaded and answered in {time.monotonic() - started:.1f} s."
    setting = f"{choice.LOCAL}:{own_file}" if own_file else choice.LOCAL
    yield f"To use it, put this line in the .env file of your work folder: COURSE_MODEL={setting}"


def _require_room(needed: int) -> None:
    free = shutil.disk_usage(store.folder()).free
    if free < needed:
        raise CourseError(
            f"Getting the model ready needs {_megabytes(needed)} of disk, and {store.folder()} has "
            f"{_megabytes(free)}. Make room, or set COURSE_MODEL_DIR to a folder on another disk."
        )


def _explanation(error: OSError, command: str) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk that holds {store.folder()} is full. Make room, and run `{command}` again."
    return (
        f"The model could not be stored in {store.folder()}: {error}\n"
        f"Run `{command}` again, or set COURSE_MODEL_DIR to another folder."
    )


def _megabytes(count: int) -> str:
    return f"{count / 1e6:,.0f} MB"
