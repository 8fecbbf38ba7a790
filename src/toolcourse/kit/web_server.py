"""Run a web application on a free loopback port, for as long as a lesson needs it."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn

from toolcourse.errors import CourseError
from toolcourse.kit.proxies import reach_loopback_directly
from toolcourse.kit.server_process import HOST, comes_up


@contextmanager
def serve_app(app: Any) -> Iterator[str]:
    """Serve an application with uvicorn in a thread of this process, and give its address."""
    reach_loopback_directly()
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server((HOST, 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            if not comes_up(lambda: server.started, thread.is_alive):
                raise CourseError("The application did not start. Its error is shown above.")
            yield f"http://{HOST}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
