"""Change Markdown's links and prose, leaving its code alone."""

import re
import textwrap
from collections.abc import Callable
from html import escape

FENCE = r"^[ >]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)^[ >]*(?P=fence)[`~]* *$"
SPAN = r"(?P<ticks>(?<!`)`+(?!`))(?:[^\n]|\n(?!\n))+?(?<!`)(?P=ticks)(?!`)"
LINK = r'(?P<open>!?\[)(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<target>[^()\s]+)(?P<title> "[^"]*")?\)'
DEFINITION = r"^(?P<label>\[[^\]\n]+\]: +)(?P<defined>\S+)"


def relink(markdown: str, resolve: Callable[[str], str | None]) -> str:
    """Give each link the target that `resolve` returns. Where that is None, only the link's text stays."""

    def replace(found: re.Match[str]) -> str:
        if found["label"]:
            return found["label"] + (resolve(found["defined"]) or found["defined"])
        if not found["target"]:
            return found[0]
        target, text = resolve(found["target"]), relink(found["text"], resolve)  # the text may be a picture
        return text if target is None else f"{found['open']}{text}]({target}{found['title'] or ''})"

    return re.sub("|".join([FENCE, SPAN, LINK, DEFINITION]), replace, markdown, flags=re.MULTILINE)


def from_plain(text: str) -> str:
    """A task or a hint as Markdown: an indented paragraph is code, and `<` is never a tag."""
    paragraphs = [
        fenced(textwrap.dedent(part), "text") if re.fullmatch(r"( {4}.*\n?)+", part) else part
        for part in text.split("\n\n")
    ]
    return re.sub(
        f"{FENCE}|{SPAN}|(?P<bare>[<&])",
        _as_text,
        "\n\n".join(paragraphs),
        flags=re.MULTILINE,
    )


def _as_text(found: re.Match[str]) -> str:
    if found["ticks"] and "<!" in found[0]:  # MkDocs looks for anchors in code spans too, and chokes on this
        code = re.sub(r"[^\w\s]", lambda mark: f"&#{ord(mark[0])};", found[0].strip("`"))
        return f"<code>{code}</code>"
    return escape(found[0]) if found["bare"] else found[0]


def label(title: str) -> str:
    """A title for the menu or the browser's tab, where the theme takes HTML and not Markdown."""
    return escape(title.replace("`", ""), quote=False)


def points(count: int) -> str:
    return "1 point" if count == 1 else f"{count} points"


def fenced(code: str, language: str) -> str:
    """A code block whose fence is longer than any run of backticks in the code."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
