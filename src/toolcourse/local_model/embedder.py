"""The course's embedding model: exactly which it is, where it is kept, and its vector for a text."""

from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from toolcourse.errors import CourseError
from toolcourse.local_model import store
from toolcourse.local_model.pins import HubFile, Source

if TYPE_CHECKING:
    from toolcourse.local_model.encoder import Encoder

NAME = "granite-embedding-97m-multilingual-r2"
LICENCE = "Apache-2.0"
SOURCE = Source(
    f"ibm-granite/{NAME}", "d0638e6c9b1f30388df3fd3187951b547c422883", "course model --embeddings"
)
FILES = (
    HubFile("config.json", 1216, "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc"),
    HubFile("tokenizer.json", 25301672, "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f"),
    HubFile(
        "model.safetensors", 194889568, "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be"
    ),
)
MODEL = {
    "name": NAME,
    "repository": SOURCE.repository,
    "revision": SOURCE.revision,
    "vectors": "int8, base64",
}
LARGEST_BYTE = 127


def folder() -> Path:
    return store.folder() / f"{NAME}-{SOURCE.revision[:8]}"


def is_present() -> bool:
    return all((folder() / file.name).is_file() for file in FILES)


@lru_cache(maxsize=16_384)
def vector_of(text: str) -> bytes:
    """A signed byte for each number. Recorded vectors have this form too, so the two can be mixed."""
    vector = _encoder(folder()).encode(text)
    return bytes((vector / abs(vector).max() * LARGEST_BYTE).round().astype("int8").tobytes())


@cache
def _encoder(place: Path) -> "Encoder":
    from toolcourse.local_model.encoder import Encoder

    for file in FILES:
        path = place / file.name
        if not path.is_file() or store.digest(path) != file.sha256:
            raise CourseError(f"{path} is missing or damaged. Run `{SOURCE.command}` to get it.")
    return Encoder(place)
