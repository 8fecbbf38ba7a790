import ast
import string
from pathlib import Path

from toolcourse.classroom import notes

PASSED_THROUGH = {"{note}"}


def test_each_note_is_a_whole_sentence_and_a_decision_says_what_to_do():
    for code, wording in notes.wordings().items():
        assert wording.text in PASSED_THROUGH or wording.text.endswith((".", "}")), code
        assert wording.todo or wording.level != "decide", code
        assert wording.private or not wording.review, code


def test_each_note_is_made_somewhere_with_the_fields_that_it_needs():
    trees = [ast.parse(path.read_bytes()) for path in Path(notes.__file__).parent.rglob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    assert notes.wordings().keys() <= {node.value for node in nodes if isinstance(node, ast.Constant)}
    for call in nodes:
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "note":
            given = {keyword.arg for keyword in call.keywords}
            if isinstance(call.args[0], ast.Constant) and None not in given:
                text = notes.wordings()[call.args[0].value].text
                assert {name for _, name, _, _ in string.Formatter().parse(text) if name} <= given, text
