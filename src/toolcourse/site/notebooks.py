"""A lesson's cells and stored outputs, as Markdown."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any

from toolcourse.course.catalog import Lesson
from toolcourse.site.prose import fenced
from toolcourse.site.quiz import Question

TRACE = '<div class="trace">'
TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
GAP = re.compile(r"\S {2,}\S")
NO_DESCRIPTION = "The picture that the code above draws"


@dataclass
class Converted:
    blocks: list[str] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)  # by file name, to go beside the page
    questions: list[Question] = field(default_factory=list)


def convert(lesson: Lesson, rewrite_links: Callable[[str], str]) -> Converted:
    page = Converted()
    for cell in json.loads((lesson.root / lesson.path).read_bytes())["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and source.strip():
            page.blocks += [fenced(source, "python"), *_outputs(cell["outputs"], lesson, page.pictures)]
        elif "quiz" in cell["metadata"].get("tags", []):
            question = Question.parse(rewrite_links(source), cell["metadata"], lesson)
            page.questions.append(question)
            page.blocks.append(question.as_markdown())
        elif cell["cell_type"] == "markdown":
            page.blocks.append(rewrite_links(source))
    return page


def _outputs(outputs: list[dict[str, Any]], lesson: Lesson, pictures: dict[str, bytes]) -> Iterator[str]:
    for output in outputs:
        data = output.get("data", {})
        if kind := next((kind for kind in ("png", "jpeg") if f"image/{kind}" in data), None):
            name = f"{lesson.path.stem}-{len(pictures) + 1}.{kind}"
            pictures[name] = base64.b64decode("".join(data[f"image/{kind}"]))
            yield f"![{_description(output, f'image/{kind}')}]({name}){{ .plot loading=lazy }}"
        elif "text/html" in data:
            yield _html("".join(data["text/html"]))
        elif "text/markdown" in data:
            yield f'<div class="output rich" markdown>\n\n{"".join(data["text/markdown"])}\n\n</div>'
        elif output["output_type"] == "error":
            yield _text(f"{output['ename']}: {output['evalue']}")
        elif text := "".join(output.get("text") or data.get("text/plain", "")).rstrip():
            yield _text(text)


def _description(output: dict[str, Any], media_type: str) -> str:
    """A picture's alt text, which `Image(alt=)` stores under the media type and `display` beside it."""
    metadata = output.get("metadata", {})
    text = metadata.get(media_type, {}).get("alt") or metadata.get("alt") or NO_DESCRIPTION
    return re.sub(r"[^\w\s]|_", lambda mark: f"&#{ord(mark[0])};", " ".join(text.split()))  # not Markdown


def _html(html: str) -> str:
    html = html.replace("<small", "<small data-search-exclude")  # a label is no part of what was said
    if html.startswith(TRACE):  # the site's own styles draw it as a conversation
        html = html.replace("</div></div>", "</div></div> ")  # or search would run two messages together
        return _one_line(re.sub(r'(<\w[^<>]*) style="[^"]*"', r"\1", html)).rstrip()
    return f'<div class="output rich">{html}</div>'


def _text(text: str) -> str:
    is_table = sum(bool(GAP.search(line)) for line in text.split("\n")) > 1
    shape = "output columns" if is_table else "output"  # all text wraps, but a table can be opened large
    return _one_line(
        f'<div class="{shape}"><pre>{escape(TERMINAL_CODE.sub("", text), quote=False)}</pre></div>'
    )


def _one_line(html: str) -> str:
    """Markdown looks for fences at the start of every line, even inside HTML."""
    return html.replace("\n", "&#10;")
