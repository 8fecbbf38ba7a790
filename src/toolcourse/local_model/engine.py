"""Ask the local model for replies. It runs in a process of its own, reached through a pipe."""

import atexit
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

import psutil

from toolcourse.errors import CourseError
from toolcourse.local_model import pins, store

Json = dict[str, Any]
WORKER = Path(__file__).with_name("worker.py")
LINES_QUOTED = 3
MOST_THREADS = 4  # a model this small gains little from more


class Refused(CourseError):
    """The model is well, and would not take this request: it is too long, say, or holds a picture."""


class Worker:
    """One process with the model loaded."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        arguments = [store.runtime(), file, pins.CONTEXT_TOKENS, _threads()]
        self.process = subprocess.Popen(
            [sys.executable, "-I", WORKER, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            # Ctrl-C, or a notebook's stop button, is for the parent to act on.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._loaded = False

    def ask(self, request: Json) -> Iterator[Json]:
        assert self.process.stdin
        if not self._loaded:
            list(self._lines())
            self._loaded = True
        with suppress(OSError):  # a process that has died is explained as its output ends
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
        return map(json.loads, self._lines())

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process, self._log:
            pass  # leaving the block closes the pipes and waits for the process

    def _lines(self) -> Iterator[bytes]:
        assert self.process.stdout
        while (line := self.process.stdout.readline()).endswith(b"\n"):
            if line == b"\n":
                return
            yield line
        raise CourseError(self._why_it_ended())

    def _why_it_ended(self) -> str:
        code = self.process.wait()
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        said = "\n".join(lines[:LINES_QUOTED])
        if self._loaded:
            return f"The local model stopped with exit code {code}. Memory may be short.\n{said}".strip()
        return (
            f"{self._file} could not be loaded (exit code {code}). It may be damaged, or too large for "
            f"this machine's memory. `course model` mends the course's own files.\n{said}"
        ).strip()


class Reply:
    """A reply on its way: one completion, or the chunks of a streamed one."""

    def __init__(self) -> None:
        self.parts: queue.SimpleQueue[Json | Exception | None] = queue.SimpleQueue()
        self.abandoned = False
        self.writer: Worker | None = None

    def next_part(self) -> Json | None:
        """Wait for the next part. None is the end."""
        try:
            part = self.parts.get()
        except KeyboardInterrupt:
            self.abandon()
            raise
        if part is None:
            self.parts.put(None)  # OpenAI's client reads on after the end, and must not wait for ever
        if isinstance(part, Exception):
            raise part
        return part

    def abandon(self) -> None:
        """Stop the model if it is still writing this reply. The next request loads it again."""
        self.abandoned = True
        if writer := self.writer:
            writer.process.kill()


class Engine:
    """Answers requests in turn, from any thread. The model is loaded for the first."""

    def __init__(self, own_file: Path | None = None) -> None:
        self.name = own_file.stem if own_file else pins.NAME
        self._own_file = own_file
        self._worker: Worker | None = None
        self._turn = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def start(self, request: Json) -> Reply:
        """Begin a reply. It is written whether or not it is read, so a slow reader holds up no other."""
        reply = Reply()
        defaults = dict(pins.REQUEST_DEFAULTS)
        if "max_completion_tokens" in request:
            del defaults["max_tokens"]
        threading.Thread(target=self._write, args=(defaults | request, reply), daemon=True).start()
        return reply

    def complete(self, request: Json) -> Json:
        """The whole reply, in OpenAI's format."""
        [completion] = iter(self.start({**request, "stream": False}).next_part, None)
        return {**completion, "model": self.name}  # llama.cpp gives the file's path

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def _write(self, request: Json, reply: Reply) -> None:
        with self._turn:
            try:
                if not reply.abandoned:
                    self._pass_on(request, reply)
            except Exception as error:
                self.close()
                reply.parts.put(error)
            finally:
                reply.writer = None
                reply.parts.put(None)

    def _pass_on(self, request: Json, reply: Reply) -> None:
        if self._worker and self._worker.process.poll() is not None:
            self.close()
        self._worker = reply.writer = self._worker or Worker(store.ready_file(self._own_file))
        if reply.abandoned:  # while the file was being checked
            return
        for part in self._worker.ask(request):
            if "choices" in part:
                reply.parts.put(part)
            else:
                reply.parts.put(Refused(part.get("error", part).get("message", part)))
        reply.writer = None
        if reply.abandoned:  # it may have been killed at the last moment
            self.close()


@cache
def shared_engine(own_file: Path | None) -> Engine:
    """The one engine for this file in this process, however many models a lesson makes."""
    engine = Engine(own_file)
    atexit.register(engine.close)
    return engine


def _threads() -> int:
    """Threads wait for each other at every step, so one too many is far slower than one too few."""
    chosen = os.environ.get("COURSE_MODEL_THREADS", "").strip()
    if not chosen:
        allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(psutil.cpu_count(logical=False) or 1, allowed or 1, MOST_THREADS)
    if not chosen.isdecimal() or not int(chosen):
        raise CourseError(f"COURSE_MODEL_THREADS must be a whole number from 1 up, not '{chosen}'.")
    return int(chosen)
