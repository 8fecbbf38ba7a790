"""Fetch the pinned files from the model hub, going on from wherever an earlier try stopped."""

from pathlib import Path

import httpx2
from huggingface_hub import constants, hf_hub_url
from huggingface_hub.errors import OfflineModeIsEnabled
from huggingface_hub.file_download import http_get

from toolcourse.course.keys import without_secrets
from toolcourse.errors import CourseError
from toolcourse.local_model import pins, store


def fetch(file: pins.HubFile, folder: Path, source: pins.Source = pins.SOURCE) -> None:
    """Afterwards the folder holds the file, with its pinned content."""
    path = folder / file.name
    folder.mkdir(parents=True, exist_ok=True)
    if bytes_held(file, folder) < file.size:
        _fetch_the_rest(file, path, source)
    if store.digest(path) != file.sha256:
        path.unlink()
        raise CourseError(f"{file.name} arrived damaged, and was removed. Run `{source.command}` again.")


def bytes_held(file: pins.HubFile, folder: Path) -> int:
    path = folder / file.name
    return path.stat().st_size if path.is_file() else 0


def _fetch_the_rest(file: pins.HubFile, path: Path, source: pins.Source) -> None:
    # The client's `hf_hub_download` discards a part that an earlier run left. This, beneath it, resumes.
    url = hf_hub_url(source.repository, file.name, revision=source.revision)
    try:
        with path.open("ab") as part:
            http_get(
                url, part, resume_size=part.tell(), expected_size=file.size, displayed_filename=file.name
            )
    except (httpx2.HTTPError, httpx2.InvalidURL, OfflineModeIsEnabled) as error:
        reason = str(error).strip().partition("\n")[0]
        raise CourseError(
            without_secrets(
                f"{file.name} could not be fetched from {constants.ENDPOINT}: {reason}\n"
                "Check the network, or set HF_ENDPOINT to a mirror of the hub. "
                f"`{source.command}` goes on from where it stopped."
            )
        ) from None
