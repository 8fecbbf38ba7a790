"""What a secret looks like, so that one is neither printed nor handed in."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from toolcourse.course.environment import parse_env_text

HIDDEN = "[hidden]"
SECRET_NAME = re.compile(
    r"KEY|TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|AUTHORIZATION|_PWD$|(^|_)(PASS|PAT|AUTH|AK|SK)$", re.I
)
# The keys of OpenAI and the many who copy its form, Tavily, LangSmith, Groq, Hugging Face, GitHub and Google.
ISSUED_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-|tvly-|lsv2_|gsk_|hf_|ghp_|github_pat_|AIza)"
    r"(?=[\w-]{0,200}\d)(?=[\w-]{0,200}[A-Za-z0-9]{16})[\w-]{30,}",
    re.ASCII,
)
UNBROKEN_RUN = re.compile(r"[A-Za-z0-9]{24,}")
ADDRESS_LOGIN = re.compile(r"(?<=://)[^/\s]*(?=@)")
# Looser than dotenv: it also finds a line that is commented out, set twice, or written for some shell.
ASSIGNMENT = re.compile(r"""\b(\w++)["']?[ \t]*+[=:][ \t]*+(?=["'“‘]?([^\s"'”’]{1,500}))""")
KEY_CHARACTERS = re.compile(r"[\w.+=-]+", re.ASCII)
WORD = re.compile(r"[\w*•…-]+(?:\.+[\w*•…-]+)*", re.ASCII)
MASK = re.compile(r"[*•…]+|\.{2,}|x{4,}")

SHORTEST_HIDDEN = 6  # a shorter value is a placeholder, such as "none"
SHORTEST_PASSWORD = 8  # with letters and digits
SHORTEST_PHRASE = 16  # with no digit; a local server's "not-needed" may well be in an answer
TELLING_PART = 20  # so many characters of a key are in an answer by no accident
QUOTED_PART = 8  # likewise in a word of a server's message
QUOTED_END = 4  # servers name a key by its last four characters


@dataclass(frozen=True)
class Secret:
    name: str
    value: str = field(repr=False)

    @property
    def is_placeholder(self) -> bool:
        return len(self.value) < (SHORTEST_PASSWORD if _is_mixed(self.value) else SHORTEST_PHRASE)

    def parts(self, length: int) -> set[str]:
        """Every run of so many characters from the random-looking stretches of the value."""
        stretches = filter(_is_mixed, KEY_CHARACTERS.findall(self.value))
        return {each[start : start + length] for each in stretches for start in range(len(each) - length + 1)}


def is_secret_name(name: str) -> bool:
    return bool(SECRET_NAME.search(name))


def secrets_among(settings: Iterable[tuple[str, str]]) -> Iterator[Secret]:
    """The values with a secret's name, and the password of any address."""
    for name, value in settings:
        if is_secret_name(name):
            yield Secret(name, value.strip().strip("\"'“”‘’"))
        for login in ADDRESS_LOGIN.findall(value):
            yield Secret(name, login.split(":", 1)[-1])


def secrets_in_env_text(text: str) -> Iterator[Secret]:
    """Every secret in a settings file. There a long random value is one, whatever its name."""
    settings = [*parse_env_text(text).items(), *ASSIGNMENT.findall(text)]
    yield from secrets_among(settings)
    for name, value in settings:
        yield from (Secret(name, run) for run in UNBROKEN_RUN.findall(value) if _is_mixed(run))


def without_whole_secrets(text: str) -> str:
    """Hide each secret of the environment, and any login in an address."""
    values = [secret.value for secret in secrets_among(os.environ.items())]
    for value in sorted(values, key=len, reverse=True):
        if len(value) >= SHORTEST_HIDDEN:
            text = text.replace(value, HIDDEN)
    return ADDRESS_LOGIN.sub(HIDDEN, text)


def without_secrets(text: str) -> str:
    """Hide each secret and every word that quotes part of one, as servers do when they refuse a key."""
    secrets = [secret for secret in secrets_among(os.environ.items()) if not secret.is_placeholder]

    def shown(word: re.Match[str]) -> str:
        is_secret = ISSUED_KEY.search(word[0]) or any(_quotes(word[0], secret) for secret in secrets)
        return HIDDEN if is_secret else word[0]

    return WORD.sub(shown, without_whole_secrets(text))


def _quotes(word: str, secret: Secret) -> bool:
    """Whether the word is a masked copy of the secret, its start or end, or holds a longer part of it."""
    pieces = [piece for piece in MASK.split(word) if piece]
    is_masked = pieces != [word]
    for piece in pieces:
        is_an_end = secret.value.startswith(piece) or secret.value.endswith(piece)
        if is_an_end and (is_masked or len(piece) >= QUOTED_END):
            return True
        if len(piece) >= QUOTED_END and _is_mixed(piece) and piece in secret.value:
            return True
        if len(piece) >= QUOTED_PART and piece in secret.value:
            return True
    return any(part in word for part in secret.parts(QUOTED_PART))


def _is_mixed(text: str) -> bool:
    return any(map(str.isdigit, text)) and any(map(str.isalpha, text))
