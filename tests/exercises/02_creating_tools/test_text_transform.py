import json

from pydantic import ValidationError

from toolcourse.kit.checks import invoke, reply_to_call, spec, step


def content_of(answer, text, operation):
    """What the model reads."""
    message = reply_to_call(answer.transform, text=text, operation=operation)
    return message.part("content", lambda m: m.text)


def parsed(content, tip):
    return content.satisfies(json.loads, "content that is JSON", tip).part("content", json.loads)


@step(1)
def test_the_model_is_still_shown_the_rules(answer):
    schema = spec(answer.transform).part("parameters", lambda s: s["parameters"])
    schema.part("operations", lambda s: sorted(s["properties"]["operation"].get("enum", []))).equals(
        ["count", "lower", "reverse", "upper"], tip="A `Literal` becomes an `enum`."
    )
    schema.part("shortest text", lambda s: s["properties"]["text"].get("minLength")).equals(
        1, tip="See `min_length`."
    )
    schema.part("required", lambda s: sorted(s.get("required", []))).equals(["operation", "text"])


@step(1)
def test_the_rules_are_enforced(answer):
    tip = "The schema forbids this call. LangChain enforces a Pydantic class, and never a dict."
    for arguments in (
        {"text": "G1", "operation": "shout"},
        {"text": "G1", "operation": "UPPER"},
        {"text": "", "operation": "upper"},
        {"text": "", "operation": "count"},
        {"text": 7, "operation": "reverse"},
        {"text": "G1"},
    ):
        invoke(answer.transform, **arguments).if_raised(KeyError, tip, saying="shout").raises(
            ValidationError, tip=tip
        )


@step(1)
def test_no_other_rule_is_added(answer):
    for text in (" ", "G1 " * 400):
        invoke(answer.transform, text=text, operation="upper").if_raised(
            ValidationError, "This text is not empty, and the schema had no other rule for it."
        ).satisfies(lambda _: True, "a result")


@step(2)
def test_counts_arrive_as_json(answer):
    for text, characters, words in [("Maya Singh", 10, 2), ("王芳", 2, 1), (" Li  Wei\nG1 ", 12, 3)]:
        content = content_of(answer, text, "count")
        parsed(content, "A dict of plain values is sent as JSON, and a Pydantic object as its `str`.").equals(
            {"characters": characters, "words": words}
        )


@step(3)
def test_changed_text_arrives_as_readable_json(answer):
    for operation, changed, chinese in [
        ("upper", ' "XI\'AN"\n西安', "西安"),
        ("lower", ' "xi\'an"\n西安', "西安"),
        ("reverse", '安西\n"na\'iX" ', "安西"),
    ]:
        content = content_of(answer, ' "Xi\'an"\n西安', operation)
        parsed(content, "LangChain writes a dict as JSON, whatever is in its text.").equals({"text": changed})
        content.contains(chinese, tip="`json.dumps` escapes Chinese. Does the tool need to call it at all?")
