"""The ways to reach a stand-in: in-process, or over HTTP on loopback."""

import atexit
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from unittest import mock
from urllib.parse import urljoin

import httpx

from toolcourse.kit.proxies import LOOPBACK, reach_loopback_directly

StandIn = Callable[[httpx.Request], httpx.Response]


def client_for(service: StandIn, **options: Any) -> httpx.Client:
    """An `httpx.Client` whose every request goes to the stand-in. It opens no socket."""
    return httpx.Client(transport=httpx.MockTransport(service), **options)


def async_client_for(service: StandIn, **options: Any) -> httpx.AsyncClient:
    """The async twin of `client_for`."""
    return httpx.AsyncClient(transport=httpx.MockTransport(service), **options)


@contextmanager
def serve(service: StandIn) -> Iterator[str]:
    """Serve the stand-in on a free loopback port while the block runs, and yield its address."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            url = urljoin(address, self.path)  # the path is a whole URL when a client uses us as its proxy
            response = service(httpx.Request(self.command, url, headers=self.headers.items(), content=body))
            with suppress(ConnectionError):  # a client that timed out has hung up
                self.send_response(response.status_code)
                for name, value in response.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.content)

        do_GET = do_POST = answer

        def log_message(self, format: str, *args: Any) -> None:
            """Keep the access log out of a lesson's output."""

    reach_loopback_directly()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)
        thread.start()
        try:
            yield address
        finally:
            server.shutdown()
            thread.join()


def keep_serving(service: StandIn) -> str:
    """Serve the stand-in until Python exits, so that any cell of a lesson can use its address again."""
    server = ExitStack()
    atexit.register(server.close)
    return server.enter_context(serve(service))


@contextmanager
def as_proxy(service: StandIn) -> Iterator[None]:
    """Send plain HTTP for other hosts to the stand-in while the block runs, as a proxy setting does."""
    with mock.patch.dict(os.environ), serve(service) as address:
        # Clients prefer these lower-case names to the upper-case ones.
        os.environ.update(http_proxy=address, no_proxy=",".join(LOOPBACK))
        yield
