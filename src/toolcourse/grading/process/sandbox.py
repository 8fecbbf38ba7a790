"""Confine an answer's process, as an ordinary user on Linux: Landlock for files, seccomp for the rest."""

import ctypes
import itertools
import mimetypes
import os
import signal
import sys
import sysconfig
import zoneinfo
from collections.abc import Iterable, Iterator
from pathlib import Path

from landlockpy import AccessFS, Ruleset

from toolcourse.course.catalog import course_root
from toolcourse.files import PACKAGE, package_folders
from toolcourse.grading.process.faults import CannotConfine
from toolcourse.grading.process.job import Confinement, Job
from toolcourse.grading.process.scratch import become_user
from toolcourse.grading.process.syscalls import SyscallFilter

LIBRARY_FOLDERS = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", f"{sys.base_prefix}/lib"]
SYSTEM_DATA = [
    *zoneinfo.TZPATH,  # conda has its own
    *("/usr/share/ca-certificates", "/etc/ssl/certs", "/etc/pki/ca-trust"),
    *("/etc/localtime", "/etc/ld.so.cache", "/etc/os-release", "/etc/debian_version", "/dev/urandom"),
    *mimetypes.knownfiles,
]
PR_SET_PDEATHSIG = 1
MOVE_LIBRARIES = (
    "Answers cannot be confined here, since a confined process cannot read {file}. This happens on a Windows "
    "drive under WSL. Move the course and its Python environment to a Linux folder, such as your home folder."
)
MOVE_TEMPORARY = (
    "Answers cannot be confined here, since Landlock does not work on the drive that holds {folder}. "
    "Set TMPDIR to a folder on a Linux drive, such as /tmp."
)


class Sandbox:
    """Built once in the process that forks, since listing the libraries is slow, and entered by each child.

    Landlock only grants, and a process gets what all of its layers grant. The first layer, shared, grants the
    libraries piece by piece around the solutions, and the folder of all this runner's jobs. The second, made
    for each job, grants the libraries whole and that job's scratch folder alone.
    """

    def __init__(self, jobs: Path, confinement: Confinement) -> None:
        self._filter = SyscallFilter()
        self._roots = _readable_roots()
        self._needed = list(_a_file_of_each_library_folder())
        self._shared = Ruleset() if confinement == "full" else None
        if self._shared:
            _grant(self._shared, _readable_pieces(self._roots), listable=self._roots, writable=jobs)

    def confine(self, job: Job) -> None:
        """Confine this process, which must have one thread, for good. Each step gives up a right."""
        layers = []
        if self._shared:
            _grant(own := Ruleset(), self._roots, listable=self._roots, writable=job.scratch)
            layers = [self._shared, own]
        become_user(job)
        needed = list(filter(_can_open, self._needed))
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        try:
            for layer in layers:
                with layer:  # closed, or an answer could add rules to the layer that later jobs share
                    layer.restrict()
            self._filter.load()
        except OSError as error:
            raise CannotConfine(
                f"Answers cannot be confined here, since the kernel refused: {error}."
            ) from None
        if layers:
            _try_out(job, needed)


def _try_out(job: Job, needed: list[Path]) -> None:
    """A kernel can have Landlock and still ignore its grants on some drives, or its refusals."""
    for path in needed:
        if not _can_open(path):
            raise CannotConfine(MOVE_LIBRARIES.format(file=path))
    if not _can_open(job.answer) or _can_open(job.stack):
        raise CannotConfine(MOVE_TEMPORARY.format(folder=job.scratch.parents[2]))


def _can_open(path: Path) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except PermissionError:
        return False
    return True


def _a_file_of_each_library_folder() -> Iterator[Path]:
    yield from (PACKAGE / "__init__.py", Path(sysconfig.get_path("stdlib"), "os.py"))
    for folder in package_folders():
        yield from itertools.islice(folder.glob("*.dist-info/METADATA"), 1)


def _grant(ruleset: Ruleset, readable: Iterable[Path], listable: Iterable[Path], writable: Path) -> None:
    for path in readable:
        ruleset.allow_path(path, AccessFS.READ_FILE)
    for path in listable:
        if path.is_dir():
            ruleset.allow_path(path, AccessFS.READ_DIR)
    ruleset.allow_path("/dev/null", AccessFS.READ_FILE | AccessFS.WRITE_FILE)
    ruleset.allow_path(
        writable, ruleset.handled_fs & ~(AccessFS.EXECUTE | AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK)
    )


def _readable_roots() -> set[Path]:
    roots = [*LIBRARY_FOLDERS, *SYSTEM_DATA, sysconfig.get_path("stdlib"), PACKAGE, *package_folders()]
    return {Path(root).resolve() for root in roots if os.access(root, os.R_OK)}


def _readable_pieces(roots: set[Path]) -> set[Path]:
    """The roots, less the material and other interpreters' packages, which may hold a copy of it."""
    foreign = {path.resolve() for root in roots for path in root.glob("python*/*-packages")} - set(
        package_folders()
    )
    material = {folder / "toolcourse" / "material" for folder in package_folders()}
    hidden = foreign | material | {course_root() / name for name in ("solutions", "tests", ".git")}
    holders = {parent for path in hidden if path.exists() for parent in path.parents}

    def pieces(path: Path) -> Iterator[Path]:
        if path in holders:
            for child in path.iterdir():
                if not child.is_symlink():  # a link is readable if what it points to is
                    yield from pieces(child)
        elif path not in hidden:
            yield path

    return {piece for root in roots for piece in pieces(root)}
