"""Stand-ins for outside services.

A stand-in is a callable from an `httpx.Request` to an `httpx.Response`. `client_for` reaches one in-process,
and `serve` puts one on loopback for a client that takes only an address. `as_proxy` is for a client that
takes neither. `keep_serving` is `serve` for a whole notebook.
"""

from toolcourse.kit.standins.service import SAMPLE_KEY
from toolcourse.kit.standins.transport import (
    StandIn,
    as_proxy,
    async_client_for,
    client_for,
    keep_serving,
    serve,
)

__all__ = ["SAMPLE_KEY", "StandIn", "as_proxy", "async_client_for", "client_for", "keep_serving", "serve"]
