"""Getting the embedding model, and, with --local-model, its arithmetic."""

import base64
import hashlib

import numpy as np
import pytest

from toolcourse.errors import CourseError
from toolcourse.kit.model import recordings
from toolcourse.local_model import download, embedder, prepare
from toolcourse.local_model.pins import HubFile


def direction(vector):
    numbers = np.frombuffer(vector, dtype="int8").astype(float)
    return numbers / np.linalg.norm(numbers)


@pytest.fixture
def asked(monkeypatch, tmp_path):
    """The requests to a stand-in hub, which holds one small file."""
    content, requests = b"weights", []

    def http_get(url, part, *, resume_size, **_):
        requests.append((url, resume_size))
        part.write(content[resume_size:])

    monkeypatch.setenv("COURSE_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr(embedder, "FILES", [HubFile("w", len(content), hashlib.sha256(content).hexdigest())])
    monkeypatch.setattr(download, "http_get", http_get)
    return requests


def test_the_download_is_pinned_resumes_and_happens_once(asked, monkeypatch):
    monkeypatch.setattr(embedder, "vector_of", lambda text: b"")
    embedder.folder().mkdir()
    (embedder.folder() / "w").write_bytes(b"wei")
    assert "This downloads" in list(prepare.prepare_embeddings())[0]
    assert "is ready" in list(prepare.prepare_embeddings())[0]
    [(url, resumed_at)] = asked
    assert url.endswith(f"{embedder.NAME}/resolve/{embedder.SOURCE.revision}/w") and resumed_at == 3


def test_a_damaged_file_is_never_loaded(asked):
    embedder.folder().mkdir()
    (embedder.folder() / "w").write_bytes(b"WEIGHTS")
    with pytest.raises(CourseError, match="damaged. Run `course model --embeddings`"):
        embedder.vector_of("A text that nothing else embeds.")
    with pytest.raises(CourseError, match="was removed. Run `course model --embeddings`"):
        list(prepare.prepare_embeddings())


@pytest.mark.local_model
def test_similarities_agree_with_the_model_card():
    """The publisher's example, whose figures come from sentence-transformers."""
    queries = ["What is the tallest mountain in Japan?", "ドイツの首都はどこですか？"]
    passage = "富士山は、静岡県と山梨県にまたがる活火山で、標高3776.12 mで日本最高峰の独立峰である。"
    scores = [
        direction(embedder.vector_of(each)) @ direction(embedder.vector_of(passage)) for each in queries
    ]
    assert scores == pytest.approx([0.8869, 0.7534], abs=0.005)


@pytest.mark.local_model
def test_the_model_gives_what_was_recorded():
    exchanges = list(recordings.stored_at(recordings.path_of("vectors")).exchanges.values())
    for exchange in exchanges[::100]:
        recorded = direction(base64.b64decode(exchange.response["embedding"]))
        assert recorded @ direction(embedder.vector_of(exchange.request["input"])) > 0.999


@pytest.mark.local_model
def test_an_empty_text_and_a_very_long_one_have_vectors():
    assert len(embedder.vector_of("")) == len(embedder.vector_of("train " * 20_000)) == 384
