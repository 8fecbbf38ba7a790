"""Recorded vectors, and when the embedding model is asked in their place."""

import math

import pytest

from toolcourse.errors import CourseError
from toolcourse.kit.embeddings import RecordedEmbeddings
from toolcourse.kit.model import journal, recordings
from toolcourse.local_model import embedder

NEW_TEXT = "A text that no lesson embeds."


@pytest.fixture
def stand_in_model(monkeypatch):
    monkeypatch.setattr(embedder, "is_present", lambda: True)
    monkeypatch.setattr(embedder, "vector_of", lambda text: bytes([3, 256 - 4]))


@pytest.fixture
def online(monkeypatch, tmp_path):
    monkeypatch.delenv("COURSE_OFFLINE")
    monkeypatch.setenv("COURSE_MODEL_DIR", str(tmp_path / "models"))
    monkeypatch.chdir(tmp_path)


def test_recorded_vectors_have_length_one_and_follow_meaning():
    suitcase, luggage, refund = RecordedEmbeddings().embed_documents(["suitcase", "行李", "refund"])
    assert len(suitcase) == 384 and math.hypot(*suitcase) == pytest.approx(1)
    assert math.dist(suitcase, luggage) < math.dist(suitcase, refund)


def test_the_recording_is_of_the_pinned_model():
    assert recordings.stored_at(recordings.path_of("vectors")).model == embedder.MODEL


def test_a_new_text_says_how_to_get_the_model_and_downloads_nothing(online, tmp_path):
    with pytest.raises(CourseError, match="course model --embeddings"):
        RecordedEmbeddings().embed_query(NEW_TEXT)
    assert not (tmp_path / "models").exists()


def test_only_a_new_text_goes_to_the_model(online, stand_in_model):
    new, recorded = RecordedEmbeddings().embed_documents([NEW_TEXT, "suitcase"])
    assert new == [0.6, -0.8] and len(recorded) == 384


def test_offline_runs_never_use_the_model(stand_in_model):
    with pytest.raises(CourseError, match="No vector is recorded"):
        RecordedEmbeddings().embed_query(NEW_TEXT)


def test_recording_notes_the_vector_and_its_model(stand_in_model, monkeypatch, tmp_path):
    monkeypatch.setenv(journal.RECORDING, "1")
    monkeypatch.setenv(journal.JOURNAL, str(tmp_path / "journal"))
    RecordedEmbeddings().embed_query(NEW_TEXT)
    [use] = journal.read(tmp_path / "journal")
    assert (use.request, use.response) == ({"input": NEW_TEXT}, {"embedding": "A/w="})
    assert use.model == embedder.MODEL
