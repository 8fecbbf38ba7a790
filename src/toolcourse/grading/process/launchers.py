"""Start a process for each answer: forked from one that has never seen a check, or else a new interpreter."""

import contextlib
import gc
import os
import signal
import socket
import subprocess
import sys
from typing import IO, NoReturn, Protocol, cast

from toolcourse.grading.answer.process import live, prepare
from toolcourse.grading.process.channel import Channel, over, silence
from toolcourse.grading.process.job import Job

LONGEST_ORDER = 2**16


class Launcher(Protocol):
    """Keeps one process waiting, so that a job does not wait for it to start."""

    def take(self, job: Job) -> Channel:
        """The line to a process that is ready to be told of this job."""

    def exit_status(self, pid: int) -> int:
        """How the process last taken has ended: negative for a signal."""


class Spawning:
    def __init__(self) -> None:
        self._taken = self._spare = self._start()

    def take(self, job: Job) -> Channel:
        self._taken, self._spare = self._spare, self._start()
        return Channel(cast(IO[bytes], self._taken.stdout), cast(IO[bytes], self._taken.stdin))

    def exit_status(self, pid: int) -> int:
        return self._taken.wait()

    def _start(self) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-P", "-m", "toolcourse.grading.answer"]
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )


class Forking:
    """Make this before any check is read: a child inherits what is in memory now, and nothing later."""

    def __init__(self, judges_own: Channel) -> None:
        self._orders, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        if os.fork() == 0:
            judges_own.close()
            self._orders.close()
            _serve_orders(theirs)
        theirs.close()
        self._prepared: set[tuple[str, ...]] = set()
        self._spare: Channel | None = None

    def take(self, job: Job) -> Channel:
        if (needs := (job.confinement, *job.imports)) not in self._prepared:
            self._prepared.add(needs)
            self._orders.send(b"prepare " + job.to_json().encode())
            if self._spare:  # it was forked too early to have that
                self._spare.close()
                self._spare = None
        taken, self._spare = self._spare or self._start(), self._start()
        return taken

    def exit_status(self, pid: int) -> int:
        self._orders.send(b"status %d" % pid)
        if not (status := self._orders.recv(LONGEST_ORDER)):
            raise ConnectionError("The process that starts answers has gone.")
        return int(status)

    def _start(self) -> Channel:
        (requests, send), (receive, replies) = os.pipe(), os.pipe()
        socket.send_fds(self._orders, [b"start"], [requests, replies])
        os.close(requests)
        os.close(replies)
        return over(receive, send)


def _serve_orders(orders: socket.socket) -> NoReturn:
    """Fork for each job, until the judge has gone."""
    children: list[int] = []
    try:
        while True:
            order, pipes, _, _ = socket.recv_fds(orders, LONGEST_ORDER, 2)
            match order.partition(b" "):
                case b"prepare", _, job:
                    with contextlib.suppress(Exception):  # the child meets it again, and says what it was
                        prepare(Job.from_json(job))
                case b"start", _, _:
                    # The last stays unreaped, since the judge may be watching it, or ask how it ended.
                    children[:-1] = [pid for pid in children[:-1] if not os.waitpid(pid, os.WNOHANG)[0]]
                    children.append(_fork(orders, *pipes))
                case b"status", _, pid:
                    children.remove(int(pid))
                    orders.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(int(pid), 0)[1]))
                case _:
                    break
    finally:
        for child in children:
            with contextlib.suppress(OSError):
                os.killpg(child, signal.SIGKILL)
        os._exit(0)


def _fork(orders: socket.socket, requests: int, replies: int) -> int:
    gc.freeze()  # or the child's collector would touch, and so copy, every page of the parent
    if (pid := os.fork()) == 0:
        orders.close()
        silence(2)
        live(over(requests, replies))
    os.close(requests)
    os.close(replies)
    return pid
