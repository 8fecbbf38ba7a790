"""A lesson's cells and stored outputs, as Markdown."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any

from toolcourse.course.catalog import Lesson
from toolcourse.course.cell_outputs import rich_block, text_block
from toolcourse.site.local_cells import LocalCells
from toolcourse.site.prose import fenced
from toolcourse.site.quiz import Question

NO_DESCRIPTION = "The picture that the code above draws"


@dataclass
class Converted:
    blocks: list[str] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)  # by file name, to go beside the page
    questions: list[Question] = field(default_factory=list)


def convert(lesson: Lesson, rewrite_links: Callable[[str], str]) -> Converted:
    page, local = Converted(), LocalCells()
    for place, cell in enumerate(json.loads((lesson.root / lesson.path).read_bytes())["cells"]):
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and source.strip():
            opening = _opening(f"{lesson.path}#{cell.get('id', place)}", local.reason(source))
            outputs = _outputs(cell["outputs"], lesson, page.pictures)
            page.blocks += [opening, fenced(source, "python"), *outputs, "</div>"]
        elif "quiz" in cell["metadata"].get("tags", []):
            question = Question.parse(rewrite_links(source), cell["metadata"], lesson)
            page.questions.append(question)
            page.blocks.append(question.as_markdown())
        elif cell["cell_type"] == "markdown":
            page.blocks.append(rewrite_links(source))
    return page


def _opening(name: str, why_local: str) -> str:
    """A reader's edits are kept under the cell's name."""
    local = f' data-local="{escape(why_local)}"' if why_local else ""
    return f'<div class="cell" data-cell="{escape(name)}"{local} markdown>'


def _outputs(outputs: list[dict[str, Any]], lesson: Lesson, pictures: dict[str, bytes]) -> Iterator[str]:
    for output in outputs:
        data = output.get("data", {})
        if kind := next((kind for kind in ("png", "jpeg") if f"image/{kind}" in data), None):
            name = f"{lesson.path.stem}-{len(pictures) + 1}.{kind}"
            pictures[name] = base64.b64decode("".join(data[f"image/{kind}"]))
            yield f"![{_description(output, f'image/{kind}')}]({name}){{ .plot loading=lazy }}"
        elif "text/html" in data:
            yield rich_block("".join(data["text/html"]))
        elif "text/markdown" in data:
            yield f'<div class="output rich" markdown>\n\n{"".join(data["text/markdown"])}\n\n</div>'
        elif output["output_type"] == "error":
            yield text_block(f"{output['ename']}: {output['evalue']}")
        elif text := "".join(output.get("text") or data.get("text/plain", "")).rstrip():
            yield text_block(text)


def _description(output: dict[str, Any], media_type: str) -> str:
    """A picture's alt text, which `Image(alt=)` stores under the media type and `display` beside it."""
    metadata = output.get("metadata", {})
    text = metadata.get(media_type, {}).get("alt") or metadata.get("alt") or NO_DESCRIPTION
    return re.sub(r"[^\w\s]|_", lambda mark: f"&#{ord(mark[0])};", " ".join(text.split()))  # not Markdown
