"""The process that holds the model. Arguments: the runtime's folder, the GGUF file, context size, threads.

It writes an empty line once it has loaded. Then for each chat request that it reads, a line of JSON, it
writes the lines of the reply and an empty one. It ends when its input does, so it cannot outlive its parent.
"""

import json
import os
import queue
import secrets
import signal
import sys
import tempfile
import threading
from contextlib import chdir
from typing import Any

PROMPT_CACHE_MEGABYTES = 512
ERRORS_ONLY = 1


def main() -> None:
    runtime, file, context_tokens, threads = sys.argv[1:]
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever llama.cpp prints must not be taken for a reply

    def send(line: bytes) -> bool:
        replies.write(line + b"\n")
        replies.flush()
        return False  # to llama.cpp: go on

    sys.path.insert(0, runtime)
    import xllamacpp  # before any thread reads the input: on Windows, that would block the loading of a DLL

    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    server = _start(xllamacpp, file, int(context_tokens), int(threads))
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # llama.cpp's handler would stop only its own loop
    threading.Thread(target=_read_until_the_parent_ends, args=(requests,), daemon=True).start()
    while True:
        send(b"")
        try:
            server.handle_chat_completions(requests.get(), send)
        except (ValueError, RuntimeError) as error:  # a request that it cannot make a prompt of
            send(json.dumps({"error": {"message": str(error)}}).encode())


def _read_until_the_parent_ends(requests: "queue.SimpleQueue[bytes]") -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)  # even in the middle of a reply


def _start(xllamacpp: Any, file: str, context_tokens: int, threads: int) -> Any:
    params = xllamacpp.CommonParams()
    params.model.path = file
    params.n_ctx = context_tokens
    params.n_parallel = 1
    params.use_jinja = True
    params.cache_ram_mib = PROMPT_CACHE_MEGABYTES
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.verbosity = ERRORS_ONLY
    # llama.cpp insists on listening, though we never connect. Nobody is told the key.
    params.api_keys = [secrets.token_urlsafe(32)]
    params.cors_origins = "http://nobody.invalid"
    params.cors_origins_explicit = True
    params.ui = params.endpoint_slots = False
    if sys.platform == "win32":
        params.hostnames, params.port = ["127.0.0.1"], 0
        return xllamacpp.Server(params)
    # Elsewhere there is no port: it listens on a socket file, which is removed with this private folder.
    with tempfile.TemporaryDirectory() as private, chdir(private):
        params.hostnames = ["unused.sock"]
        return xllamacpp.Server(params)


if __name__ == "__main__":
    try:
        main()
    except BrokenPipeError:
        os._exit(0)  # the parent ended while the model was loading
