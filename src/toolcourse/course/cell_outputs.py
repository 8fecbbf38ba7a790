"""A cell's output as the site shows it, whether a notebook stored it or the page has just run the cell."""

import re
from html import escape

TRACE = '<div class="trace">'
TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
GAP = re.compile(r"\S {2,}\S")


def rich_block(html: str) -> str:
    html = html.replace("<small", "<small data-search-exclude")  # a label is no part of what was said
    if html.startswith(TRACE):  # the site's own styles draw it as a conversation
        html = html.replace("</div></div>", "</div></div> ")  # or search would run two messages together
        return _one_line(re.sub(r'(<\w[^<>]*) style="[^"]*"', r"\1", html)).rstrip()
    return f'<div class="output rich">{html}</div>'


def text_block(text: str) -> str:
    is_table = sum(bool(GAP.search(line)) for line in text.split("\n")) > 1
    shape = "output columns" if is_table else "output"  # all text wraps, but a table can be opened large
    return _one_line(
        f'<div class="{shape}"><pre>{escape(TERMINAL_CODE.sub("", text), quote=False)}</pre></div>'
    )


def _one_line(html: str) -> str:
    """Markdown looks for fences at the start of every line, even inside HTML."""
    return html.replace("\n", "&#10;")
