"""The part of IPython that lessons and the kit use. Its real pretty printer is installed beside this."""

from typing import Any

shell: Any = None  # the page's notebook, while one of its cells is running


def get_ipython() -> Any:
    return shell
