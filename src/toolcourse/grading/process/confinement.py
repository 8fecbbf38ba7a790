"""What confinement this system offers. `sandbox` does the confining, tries it, and imports only on Linux."""

import ctypes
import sys

from toolcourse.grading.process.job import Confinement


def obstacle() -> str | None:
    """Why this system cannot confine in full, or None if it may be able to."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    import landlockpy

    if not _has_seccomp():
        return "libseccomp is not installed (the package is libseccomp2 or libseccomp)"
    if not landlockpy.supported():
        return "this kernel has no Landlock (it needs Linux 5.13 or later, with Landlock switched on)"
    return None


def levels(confine: bool | None) -> list[Confinement]:
    """The kinds of confinement to try, strongest first: all of it, none of it, or else whatever works."""
    if confine is not None:
        return ["full" if confine else "none"]
    if not obstacle():
        return ["full", "calls only", "none"]
    return ["calls only", "none"] if sys.platform == "linux" and _has_seccomp() else ["none"]


def _has_seccomp() -> bool:
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return False
    return True
