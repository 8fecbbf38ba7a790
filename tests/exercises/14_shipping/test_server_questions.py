from toolcourse.kit.checks import run, step

PROFILE = {"size": "large", "bags": 0, "phone": "123"}


def form(key, properties, **more):
    schema = {"type": "object", "properties": properties, **more}
    return {"key": key, "message": "Please say.", "mode": "form", "requested_schema": schema}


def replies(answer, *requests):
    pause = {"type": "mcp_elicitation", "tool_name": "hold", "requests": list(requests)}
    return run(answer.reply_to, pause, dict(PROFILE)).part("responses", lambda got: got["responses"])


@step(1)
def test_gives_only_what_is_asked(answer):
    size = form("a", {"size": {"enum": ["small", "large"]}, "note": {"type": "string"}})
    replies(answer, size, form("b", {"bags": {"type": "integer"}}, required=["bags"])).equals(
        {
            "a": {"action": "accept", "content": {"size": "large"}},
            "b": {"action": "accept", "content": {"bags": 0}},
        }
    )


@step(2)
def test_declines_what_it_cannot_answer(answer):
    lacking = form("a", {"size": {"type": "string"}, "pin": {"type": "string"}}, required=["size", "pin"])
    visit = {"key": "c", "message": "Pay.", "mode": "url", "url": "https://pay.invalid/"}
    replies(answer, lacking, form("b", {"size": {"enum": ["small", "extra large"]}}), visit).equals(
        dict.fromkeys("abc", {"action": "decline"})
    )
