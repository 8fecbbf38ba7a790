"""Exactly which model the course uses, what runs it, and with which settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HubFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    command: str  # what the reader runs to get it


NAME = "granite-4.0-350m"
REPOSITORY = f"ibm-granite/{NAME}"
REVISION = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"
SOURCE = Source(REPOSITORY, REVISION, "course model")
LICENCE = "Apache-2.0"
FILES = (
    HubFile("config.json", 1764, "089690e22b9eafadcdd385afa5b6f3ea2446674ff5398c71df23be059d7c795d"),
    HubFile("chat_template.jinja", 6418, "9524df67b77a7b25a2dfee898f75b316a157eb9d855b51e32aeac79d7c8a83ce"),
    HubFile("tokenizer.json", 7153421, "e2bad66439538cb4d5a7580680932432ed9ece9d3b8577e675512bdf11599253"),
    HubFile(
        "model.safetensors", 704786224, "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc"
    ),
)
QUANTIZATION = "Q8_0"
CONVERTED_BYTES = 379_000_000

# Not in requirements.txt: it is large, and where it has no wheel the whole course would fail to install.
RUNTIME_PACKAGE = "xllamacpp"
RUNTIME_VERSION = "2026.10.11549"
RUNTIME_DOWNLOAD_BYTES = 34_000_000
RUNTIME_BYTES = 110_000_000

CONTEXT_TOKENS = 16_384  # room for chapter 9's whole catalog of tools
# A request's own values win. Without a limit, a small model that repeats itself would run for minutes.
REQUEST_DEFAULTS = {"temperature": 0, "seed": 0, "max_tokens": 512}
