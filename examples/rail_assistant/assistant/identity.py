"""Who is asking: signed tokens that name a traveller, each for one audience."""

import time
from dataclasses import dataclass

import jwt

ALGORITHM = "HS256"
ASSISTANT, STATIONS = "assistant", "stations"  # the audiences


@dataclass(frozen=True)
class Traveller:
    """The context of a run. It comes from the request's token, never from the conversation."""

    id: str


def make_token(traveller: Traveller, audience: str, secret: str, seconds: int) -> str:
    claims = {"sub": traveller.id, "aud": audience, "exp": int(time.time()) + seconds}
    return jwt.encode(claims, secret, algorithm=ALGORITHM)


def traveller_in(token: str, secret: str) -> Traveller:
    """Raises `jwt.InvalidTokenError` for a token that is not ours, has expired or is for another service."""
    required = {"require": ["sub", "exp"]}
    return Traveller(jwt.decode(token, secret, [ALGORITHM], required, audience=ASSISTANT)["sub"])
