"""Read a model's published weights, which are bfloat16 tensors in a safetensors file."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HEADER_LENGTH_BYTES = 8


def published_tensors(path: Path) -> Iterator[tuple[str, NDArray[np.uint16]]]:
    """Each tensor of a safetensors file, as the bits of its bfloat16 values, a type that NumPy lacks."""
    with path.open("rb") as file:
        header_length = int.from_bytes(file.read(HEADER_LENGTH_BYTES), "little")
        header = json.loads(file.read(header_length))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            start, end = entry["data_offsets"]
            file.seek(HEADER_LENGTH_BYTES + header_length + start)
            yield name, np.frombuffer(file.read(end - start), dtype="<u2").reshape(entry["shape"])


def widened(bits: NDArray[np.uint16]) -> NDArray[np.float32]:
    """A bfloat16 is the upper half of a float32."""
    return (bits.astype(np.uint32) << 16).view(np.float32)
