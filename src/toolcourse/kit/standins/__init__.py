"""Stand-ins for outside services.

A stand-in is a callable from an `httpx.Request` to an `httpx.Response`. `client_for` reaches one in-process,
and `serve` puts one on loopback for a client that takes only an address.
"""

from toolcourse.kit.standins.transport import StandIn, async_client_for, client_for, serve

__all__ = ["StandIn", "async_client_for", "client_for", "serve"]
