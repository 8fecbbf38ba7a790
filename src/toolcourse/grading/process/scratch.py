"""Make a job's scratch folder this process's working, temporary and home folder."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator

from toolcourse.grading.process.job import Job

if sys.platform != "win32":
    import pwd


def move_in(job: Job) -> None:
    os.chdir(job.scratch)
    tempfile.tempdir = str(job.scratch)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(job.scratch)))


def hand_over(job: Job) -> None:
    """Give the folder to the job's user, if it names one."""
    if job.user:
        user = pwd.getpwnam(job.user)
        for folder in job.scratch.parents[:2]:
            folder.chmod(0o711)
        for path in (job.scratch, job.answer):
            os.chown(path, user.pw_uid, user.pw_gid)


def become_user(job: Job) -> None:
    """For good."""
    if job.user:
        user = pwd.getpwnam(job.user)
        os.setgroups([])
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)


@contextlib.contextmanager
def visiting(job: Job) -> Iterator[None]:
    """For the judge: the files that a check makes are then where, and whose, the answer's own would be."""
    environment = dict(os.environ)
    with contextlib.chdir(job.scratch), contextlib.ExitStack() as afterwards:
        afterwards.callback(os.environ.update, environment)
        afterwards.callback(os.environ.clear)
        move_in(job)
        if job.user:
            os.seteuid(pwd.getpwnam(job.user).pw_uid)
            afterwards.callback(os.seteuid, 0)
        yield
