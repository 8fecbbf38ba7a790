"""Tell the reader which kind of model is answering: scripted, recorded or live."""

import sys
from html import escape

from toolcourse.course.environment import is_offline
from toolcourse.course.keys import without_whole_secrets

_told: set[str] = set()


def say_scripted() -> None:
    """Not in checks or stored outputs, where a lesson's own text says that it has a script."""
    if not is_offline():
        _say_once("Scripted model: its replies were written in advance.")


def say_recorded(model: str) -> None:
    _say_once(f"Recorded model: what {model} really replied.")


def say_live(model: str) -> None:
    _say_once(f"Live model: {without_whole_secrets(model)} is replying now.")


def say_recorded_vectors(model: str) -> None:
    _say_once(f"Recorded vectors: what {model} really gave.")


def say_live_vectors(model: str) -> None:
    _say_once(f"Live vectors: {model} is embedding new text now.")


def _say_once(sentence: str) -> None:
    """Once in each run of a notebook's cell. Anywhere else once in all, and apart from a program's output."""
    if sentence in _told:
        return
    _told.add(sentence)
    if shell := (ipython := sys.modules.get("IPython")) and ipython.get_ipython():
        from IPython.display import display

        shell.events.register("pre_run_cell", _forget)  # a second registration does nothing
        html = f'<small class="model-kind" style="opacity:.8">{escape(sentence)}</small>'
        display({"text/plain": f"[{sentence}]", "text/html": html}, raw=True)  # type: ignore[no-untyped-call]
    else:
        print(f"[{sentence}]", file=sys.stderr)


def _forget(cell: object) -> None:
    _told.clear()
