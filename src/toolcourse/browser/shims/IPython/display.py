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
