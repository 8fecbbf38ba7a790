"""Links are rewritten and text is escaped, while code is left alone."""

from html import unescape

import markdown
from hypothesis import given
from hypothesis import strategies as st

from toolcourse.site.prose import fenced, from_plain, relink

# Each piece of Markdown, and what it becomes when every link's target is put in capitals.
PROSE = {
    "words, 杭州 and a [bracket]": "words, 杭州 and a [bracket]",
    "[text](a.md)": "[text](A.MD)",
    '![alt](a.png "title")': '![alt](A.PNG "title")',
    "[`items[0]`](a.md#part)": "[`items[0]`](A.MD#PART)",
    "[two\nlines](a.md)": "[two\nlines](A.MD)",
    "[![alt](a.png)](b.md)": "[![alt](A.PNG)](B.MD)",
    "\n\n[name]: a.md\n\n": "\n\n[name]: A.MD\n\n",
}
CODE = [
    "`tools[name](args)`",
    "``a ` [b](c)``",
    "\n```python\ntools[name](args)\n\n[x](y)\n```\n",
    "\n````text\n```\n[x](y)\n````\n",
    "\n> ```\n> [x](y)\n>\n> ```\n",
]


@given(st.lists(st.sampled_from([*PROSE, *CODE]), max_size=8))
def test_links_change_and_code_does_not_in_any_mixture(pieces):
    assert relink(" ".join(pieces), str.upper) == " ".join(PROSE.get(piece, piece) for piece in pieces)


def test_a_link_to_nowhere_keeps_its_text():
    assert relink("see [`cli.py`](src/cli.py).", lambda _: None) == "see `cli.py`."


@given(st.lists(st.sampled_from(["`", "```", "\n", "<b>", "&", "[a](b)", " y"]), max_size=12))
def test_any_code_comes_out_of_its_fence_unchanged(pieces):
    code = f"x{''.join(pieces)}x"
    html = markdown.markdown(relink(fenced(code, ""), str.upper), extensions=["fenced_code"])
    assert unescape(html.removeprefix("<pre><code>").removesuffix("\n</code></pre>")) == code


def test_a_task_keeps_its_angle_brackets_and_its_example():
    task = "Wrap it in <result> & `<b>`.\n\n1. A step\n   continued.\n\n    f(1 < 2)  ->  True"
    assert from_plain(task) == (
        "Wrap it in &lt;result> &amp; `<b>`.\n\n1. A step\n   continued.\n\n```text\nf(1 < 2)  ->  True\n```"
    )


def test_a_look_behind_in_a_hint_is_not_taken_for_html():
    assert from_plain("Try `(?<![a])`.") == "Try <code>&#40;&#63;&#60;&#33;&#91;a&#93;&#41;</code>."
