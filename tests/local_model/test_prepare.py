"""`course model`, against a stand-in for the hub."""

import hashlib
import shutil
from types import SimpleNamespace

import httpx
import pytest
from huggingface_hub import constants

from toolcourse.errors import CourseError
from toolcourse.kit.standins import serve
from toolcourse.local_model import download, pins, store
from toolcourse.local_model.prepare import prepare

CONTENT = b"0123456789"
FILE = pins.HubFile("weights", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def hub(monkeypatch):
    hub = SimpleNamespace(requests=[], status=206)

    def answer(request):
        hub.requests.append(request)
        start = int(request.headers.get("Range", "bytes=0-").removeprefix("bytes=").partition("-")[0])
        return httpx.Response(hub.status, content=CONTENT[start:])

    with serve(answer) as address:
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        yield hub


def test_a_download_goes_on_from_where_it_stopped_at_the_pinned_revision(hub, tmp_path):
    (tmp_path / FILE.name).write_bytes(CONTENT[:4])
    download.fetch(FILE, tmp_path)
    download.fetch(FILE, tmp_path)
    [request] = hub.requests
    assert request.headers["Range"] == "bytes=4-" and pins.REVISION in request.url.path
    assert (tmp_path / FILE.name).read_bytes() == CONTENT


def test_a_damaged_download_is_removed(hub, tmp_path):
    (tmp_path / FILE.name).write_bytes(b"xxxx")
    with pytest.raises(CourseError, match="arrived damaged"):
        download.fetch(FILE, tmp_path)
    assert not (tmp_path / FILE.name).exists()


def test_a_refusal_names_the_mirror_setting(hub, tmp_path):
    hub.status = 403
    with pytest.raises(CourseError, match="HF_ENDPOINT"):
        download.fetch(FILE, tmp_path)


def test_the_size_is_said_and_a_full_disk_refused_before_anything_is_fetched(empty_store, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=5_000_000))
    steps = prepare(None)
    assert "downloads 746 MB" in next(steps)
    with pytest.raises(CourseError, match="needs 1,201 MB of disk, .* has 5 MB"):
        next(steps)


def test_a_file_of_ones_own_needs_no_weights_and_must_be_gguf(stand_in_runtime, tmp_path):
    own = store.weights().rename(tmp_path / "mine.gguf")
    assert f"COURSE_MODEL=local:{own}" in list(prepare(own))[-1]
    own.write_text("<html>")
    with pytest.raises(CourseError, match="is not a GGUF file"):
        list(prepare(own))
