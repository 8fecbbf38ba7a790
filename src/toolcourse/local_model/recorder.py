"""Ask the course's model for a reply that is to be recorded."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock

from toolcourse.files import write_atomically
from toolcourse.local_model import pins, store
from toolcourse.local_model.engine import Json, shared_engine

MODEL = {
    "name": pins.NAME,
    "repository": pins.REPOSITORY,
    "revision": pins.REVISION,
    "quantization": pins.QUANTIZATION,
    "runtime": f"{pins.RUNTIME_PACKAGE} {pins.RUNTIME_VERSION}",
    "settings": pins.REQUEST_DEFAULTS,
}


def reply_to_record(request: Json) -> Json:
    """Each reply is kept beside the model at once, so a long run that fails or is stopped loses none."""
    name = hashlib.sha256(json.dumps([MODEL, request]).encode()).hexdigest()
    kept = store.folder() / "replies" / f"{name}.json"
    if not kept.is_file():
        with _turn():
            if not kept.is_file():  # it may have been asked for while we waited
                write_atomically(kept, json.dumps(shared_engine(None).complete(request)).encode())
    reply: Json = json.loads(kept.read_bytes())
    return reply


@contextmanager
def _turn() -> Iterator[None]:
    """One reply at a time on this machine: two models at once are each many times slower."""
    turn = FileLock(store.folder() / "turn.lock")
    with FileLock(store.folder() / "next.lock"):  # so whoever has just had a turn cannot take the next too
        turn.acquire()
    try:
        yield
    finally:
        turn.release()
