"""Show a value below the cell that is running."""

from typing import Any

import IPython


def display(*values: Any, raw: bool = False) -> None:
    shell = IPython.get_ipython()
    for value in values:
        if shell:
            shell.display(value, raw=raw)
        else:
            print(value)


class Image:
    """Here so that a cell which imports it among other things can run."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise RuntimeError("Code in the page cannot show a picture. Run this in your own copy of the course.")
