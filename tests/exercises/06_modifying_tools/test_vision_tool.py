from langchain_core.messages import convert_to_openai_messages

from toolcourse.kit import ScriptedModel, say
from toolcourse.kit.checks import attempt, invoke, refused, step

# Not real pictures: the scripted model sees nothing. These bytes make the data URLs short enough to read.
FILES = {"去程.png": b"\x89PNG\xfb\xff", "board.v2.JPG": b"\xff\xd8\xff", "invoice.pdf": b"%PDF"}
OUTWARD, BOARD = "data:image/png;base64,iVBOR/v/", "data:image/jpeg;base64,/9j/"


def report(seen):
    """Reply with the text and the pictures that were sent, in whichever of LangChain's forms."""
    [message] = convert_to_openai_messages(seen.messages[-1:], text_format="block")
    urls = [block["image_url"]["url"] for block in message["content"] if block["type"] == "image_url"]
    return say(f"Asked {seen.question!r} about {', '.join(urls) or 'no picture'}.")


def conversation(answer, pictures):
    vision = ScriptedModel(report)
    return attempt("make_look(vision, pictures)", lambda: answer.make_look(vision, pictures)).value, vision


def sends(look, url, tip, **arguments):
    invoke(look, **arguments).satisfies(
        lambda got: isinstance(got, str) and arguments["question"] in got and got.endswith(f" about {url}."),
        f'the text "Asked {arguments["question"]!r} about {url}."',
        tip,
    )


@step(1)
def test_the_named_picture_is_sent(answer):
    look, _ = conversation(answer, FILES)
    tip = "Send a text block and an image block. `b64encode` gives bytes, so decode them for the URL."
    sends(look, OUTWARD, tip, question="哪个座位？", name="去程.png")
    tip = "Look up the name's last suffix, in lower case."
    sends(look, BOARD, tip, question="Which platform?", name="board.v2.JPG")


@step(1)
def test_a_picture_that_arrives_later(answer):
    pictures = {}
    look, _ = conversation(answer, pictures)
    pictures["late.jpeg"] = FILES["board.v2.JPG"]
    sends(look, BOARD, "This file came after the tool was made.", question="When?", name="late.jpeg")


@step(2)
def test_what_cannot_be_shown(answer):
    look, vision = conversation(answer, FILES)
    tip = "Raise `ToolException`, and give the model the names that it can use."
    refused(look, {"question": "Which seat?", "name": "return.png"}, tip).contains("去程.png", "board.v2.JPG")
    refused(look, {"question": "How much?", "name": "invoice.pdf"}, "Its ending is not in MEDIA_TYPES.")
    attempt("counting the requests to vision", lambda: len(vision.requests)).equals(0, "Check first.")


@step(3)
def test_a_follow_up(answer):
    look, _ = conversation(answer, FILES)
    for name, url in [("board.v2.JPG", BOARD), ("去程.png", OUTWARD)]:
        invoke(look, question="What is this?", name=name)
        sends(look, url, f"The last picture sent was {name}.", question="And the date?")
    invoke(look, question="And this?", name="invoice.pdf")
    sends(look, OUTWARD, "A file that was refused was never sent.", question="And the time?")


@step(3)
def test_conversations_are_kept_apart(answer):
    mine, _ = conversation(answer, {"a.png": FILES["去程.png"], "b.jpg": b"mine"})
    invoke(mine, question="What is this?", name="a.png")
    theirs, _ = conversation(answer, {"a.png": b"theirs", "b.jpg": b"theirs"})
    tip = "Keep the last name inside `make_look`, so that each tool has its own."
    refused(theirs, {"question": "And the date?"}, f"This tool has sent no picture yet. {tip}")
    invoke(theirs, question="What is this?", name="b.jpg")
    sends(mine, OUTWARD, tip, question="And the seat?")
