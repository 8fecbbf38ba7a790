"""In place of a new process, for a check, a script or a lesson."""

import contextlib
import os
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

from toolcourse.course.catalog import course_root


@contextlib.contextmanager
def fresh_start() -> Iterator[Path]:
    """A folder of the code's own, and nothing of the course's kept afterwards.

    Code may have changed the kit's sample data, and a check file may count its calls in a global.
    """
    environment, path, depth = dict(os.environ), list(sys.path), sys.getrecursionlimit()
    main = sys.modules["__main__"]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.chdir(folder),
        warnings.catch_warnings(),
    ):
        os.environ["HOME"] = folder
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(environment)
            sys.path[:] = path
            sys.setrecursionlimit(depth)
            sys.modules["__main__"] = main
            ours = (f"{course_root()}/", folder)
            for name, module in list(sys.modules.items()):
                if str(getattr(module, "__dict__", {}).get("__file__")).startswith(ours):
                    del sys.modules[name]
