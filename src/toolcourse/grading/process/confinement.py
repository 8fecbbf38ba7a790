"""Whether this system can confine an answer. `sandbox` does the confining, and imports only on Linux."""

import ctypes
import sys


def obstacle() -> str | None:
    """Why this system cannot confine, or None if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    import landlockpy

    if not landlockpy.supported():
        return "this kernel has no Landlock (it needs Linux 5.13 or later, with Landlock switched on)"
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "libseccomp is not installed (the package is libseccomp2 or libseccomp)"
    return None
