import json

from pydantic import ValidationError

from toolcourse.kit.checks import invoke, reply_to_call, spec, step


def as_json(outcome, tip):
    """What the model reads, parsed."""
    content = outcome.part("content", lambda message: message.content)
    return content.satisfies(json.loads, "content that is JSON", tip).part("content", json.loads)


@step(1)
def test_the_model_is_still_shown_the_rules(answer):
    arguments = spec(answer.transform).part("arguments", lambda s: s["parameters"]["properties"])
    arguments.part("operations", lambda a: sorted(a["operation"].get("enum", []))).equals(
        ["count", "lower", "reverse", "upper"], tip="A `Literal` becomes an `enum`."
    )
    arguments.part("shortest text", lambda a: a["text"].get("minLength")).equals(1, tip="See `min_length`.")


@step(1)
def test_the_rules_are_enforced(answer):
    for arguments in (
        {"text": "G1", "operation": "shout"},
        {"text": "", "operation": "upper"},
        {"text": "G1"},
    ):
        invoke(answer.transform, **arguments).raises(
            ValidationError, tip="LangChain validates against a Pydantic class, and never against a dict."
        )


@step(2)
def test_counts_arrive_as_json(answer):
    tip = "A Pydantic object is sent as its `str`. Turn it into a dict."
    for text, characters, words in [("Maya Singh", 10, 2), ("王芳", 2, 1)]:
        message = reply_to_call(answer.transform, text=text, operation="count")
        as_json(message, tip).equals({"characters": characters, "words": words}, tip=tip)


@step(3)
def test_changed_text_arrives_as_readable_json(answer):
    for operation, changed in [("upper", "XI 西安"), ("lower", "xi 西安"), ("reverse", "安西 iX")]:
        message = reply_to_call(answer.transform, text="Xi 西安", operation=operation)
        as_json(message, 'Return a dict with the key "text".').equals({"text": changed})
        message.contains(changed, tip="`json.dumps` escapes Chinese. Does the tool need to call it at all?")
