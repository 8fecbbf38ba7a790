"""Embeddings for lessons: a real model's vectors, recorded or, for a new text, made on the spot."""

import base64
import math
from array import array

from langchain_core.embeddings import Embeddings

from toolcourse.course.environment import is_offline, load_settings
from toolcourse.errors import CourseError
from toolcourse.kit.model import journal, notice, recordings
from toolcourse.local_model import embedder

RECORDING = "vectors"


class RecordedEmbeddings(Embeddings):
    """Every vector has length 1. Queries and documents are embedded alike."""

    def __init__(self) -> None:
        load_settings()  # COURSE_MODEL_DIR may be in .env
        self._recorded = recordings.stored_at(recordings.path_of(RECORDING)).exchanges

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text: str) -> list[float]:
        numbers = array("b", self._vector_of(text))
        length = math.hypot(*numbers)
        return [number / length for number in numbers]

    def _vector_of(self, text: str) -> bytes:
        request = {"input": text}
        key = recordings.key_of(request)
        if exchange := self._recorded.get(key):
            journal.note(journal.Use(RECORDING, key))
            notice.say_recorded_vectors(embedder.NAME)
            return base64.b64decode(exchange.response["embedding"])
        if journal.is_recording():
            vector = embedder.vector_of(text)
            response = {"embedding": base64.b64encode(vector).decode()}
            journal.note(journal.Use(RECORDING, key, request, response, embedder.MODEL))
            return vector
        if is_offline() or not embedder.is_present():
            raise CourseError(
                f"No vector is recorded for the text that begins {text[:60]!r}. To embed texts of your own, "
                f"run `{embedder.SOURCE.command}` once."
            )
        notice.say_live_vectors(embedder.NAME)
        return embedder.vector_of(text)
