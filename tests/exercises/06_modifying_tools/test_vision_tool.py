from langchain_core.messages import convert_to_openai_messages

from toolcourse.kit import ScriptedModel, say
from toolcourse.kit.checks import attempt, invoke, refused, step

# Not real pictures: the scripted model sees nothing. These bytes make the data URLs short enough to read.
PNG, JPEG = b"\x89PNG\xfb\xff", b"\xff\xd8\xff"
OUTWARD, BOARD = "data:image/png;base64,iVBOR/v/", "data:image/jpeg;base64,/9j/"
FILES = {"去程.png": PNG, "board.v2.JPG": JPEG, "board.v2.jpg": b"other", "invoice.pdf": b"%PDF"}


def report(seen):
    """Reply with the text and the pictures that were sent, in whichever of LangChain's forms."""
    [message] = convert_to_openai_messages(seen.messages[-1:], text_format="block")
    urls = [block["image_url"]["url"] for block in message["content"] if block["type"] == "image_url"]
    return say(f"Asked {seen.question!r} about {', '.join(urls) or 'no picture'}.")


def look_for(answer, vision, pictures):
    return attempt("make_look(vision, pictures)", lambda: answer.make_look(vision, pictures)).value


def shows(outcome, question, url, tip):
    return outcome.satisfies(
        lambda got: isinstance(got, str) and question in got and got.endswith(f" about {url}."),
        f'the text "Asked {question!r} about {url}."',
        tip,
    )


@step(1)
def test_the_named_picture_is_sent(answer):
    vision = ScriptedModel(report)
    look = look_for(answer, vision, dict(FILES))
    tip = "The vision model repeats the text and the data URLs that it was sent."
    for question, name, url in [
        ("哪个座位？", "去程.png", OUTWARD),
        ("Which platform?", "board.v2.JPG", BOARD),
        ("Which platform?", "board.v2.jpg", "data:image/jpeg;base64,b3RoZXI="),
    ]:
        asked = shows(invoke(look, question=question, name=name), question, url, tip)
    asked.part(
        "messages in each request of three calls", lambda _: [len(seen.messages) for seen in vision.requests]
    ).equals([1, 1, 1], tip="Each call sends `vision` one message, once.")


@step(1)
def test_a_reply_in_blocks(answer):
    look = look_for(answer, ScriptedModel(report, output_version="v1"), dict(FILES))
    invoke(look, question="Which seat?", name="去程.png").satisfies(
        lambda got: isinstance(got, str) and got.startswith("Asked"),
        "the reply's text",
        tip="This model's `content` is a list of blocks. A message's `text` is always a string.",
    )


@step(1)
def test_a_picture_that_arrives_later(answer):
    pictures = {}
    look = look_for(answer, ScriptedModel(report), pictures)
    pictures["late.jpeg"] = JPEG
    asked = invoke(look, question="When?", name="late.jpeg")
    shows(asked, "When?", BOARD, "This file came after the tool was made.")


@step(2)
def test_what_cannot_be_shown(answer):
    vision, pictures = ScriptedModel(report), {"去程.png": PNG, "board.v2.JPG": JPEG}
    look = look_for(answer, vision, pictures)
    invoke(look, question="What is this?", name="去程.png")  # so that there is a last picture to fall back on
    other_types = ["invoice.pdf", "map.gif", "ticket.png.exe", "notapng"]
    pictures |= dict.fromkeys(["late.jpeg", *other_types], JPEG)
    before = len(vision.requests)
    for name in ["return.png", "程.png", *other_types]:
        known = name in pictures
        tip = "Its ending is not in MEDIA_TYPES." if known else "No picture has exactly this name."
        reply = refused(look, {"question": "Which seat?", "name": name}, tip, escapes=KeyError)
        reply.part("requests to vision", lambda _: len(vision.requests) - before).equals(0, "Check first.")
        if not known:
            tip = "Give the model every name that is in `pictures` now."
            reply.contains("去程.png", "board.v2.JPG", "late.jpeg", tip=tip)


@step(3)
def test_a_follow_up(answer):
    pictures = dict(FILES)
    look = look_for(answer, ScriptedModel(report), pictures)
    for name, url in [("去程.png", OUTWARD), ("board.v2.JPG", BOARD), ("去程.png", OUTWARD)]:
        named = invoke(look, question="What is this?", name=name)
        asked = invoke(look, question="And the date?").after(named)
        shows(asked, "And the date?", url, f"The last picture sent was {name}.")
    pictures["late.jpeg"] = JPEG
    for name in ["invoice.pdf", "return.png"]:
        asked = invoke(look, question="And this?", name=name)
        follow_up = invoke(look, question="And the time?").after(named, "late.jpeg arrives", asked)
        shows(follow_up, "And the time?", OUTWARD, "The last picture that was sent is still 去程.png.")


@step(3)
def test_conversations_are_kept_apart(answer):
    vision = ScriptedModel(report)
    mine = look_for(answer, vision, {"a.png": PNG, "b.jpg": b"mine"})
    first = invoke(mine, question="What is this?", name="a.png")
    theirs = look_for(answer, vision, {"a.png": b"theirs", "b.jpg": JPEG})
    refused(theirs, {"question": "And the date?"}, "Another tool has sent a picture, but this one has not.")
    other = invoke(theirs, question="What is this?", name="a.png")
    tip = "Each conversation has its own pictures, and its own last one."
    other = other.after(f"{first.called} in another conversation")
    shows(other, "What is this?", "data:image/png;base64,dGhlaXJz", tip)
    other = invoke(theirs, question="What is this?", name="b.jpg")
    follow_up = invoke(mine, question="And the seat?").after(first, f"{other.called} in another conversation")
    shows(follow_up, "And the seat?", OUTWARD, tip)
