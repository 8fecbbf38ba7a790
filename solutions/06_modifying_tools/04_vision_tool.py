"""Let the model choose among several pictures.

A traveller has sent two tickets and a photo of the departures board. `pictures` maps each file name to its
bytes. It belongs to one conversation, and grows as more files arrive.

1. `look` sends `vision` one message, with the question and the named picture, and returns the reply's text.
   Send the picture as a data URL. `MEDIA_TYPES` gives its type by the name's ending, in either case.
2. For a name that is not in `pictures`, give an error result that lists those that are. For a file of any
   other type, give an error result too. In neither case ask `vision`.
3. A follow-up may leave out the name, and then means the last picture that this tool sent. If it has sent
   none, give an error result. One conversation's tool must never affect another's.

    look.invoke({"question": "Which seat?", "name": "outward.png"})  ->  "Coach 4, seat 12A."
"""

import base64
from pathlib import PurePath

from langchain.messages import HumanMessage
from langchain.tools import BaseTool, ToolException, tool
from langchain_core.language_models import BaseChatModel

MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}


def make_look(vision: BaseChatModel, pictures: dict[str, bytes]) -> BaseTool:
    # --- answer
    last = None

    @tool
    def look(question: str, name: str | None = None) -> str:
        """Answer a question about a picture that the user sent. Leave out the name to look at it again."""
        nonlocal last
        name = name or last
        if name not in pictures:
            raise ToolException(f"Name one of the user's pictures: {list(pictures)}.")
        media_type = MEDIA_TYPES.get(PurePath(name).suffix.lower())
        if not media_type:
            raise ToolException("That file is not a picture. Ask the user for a PNG or a JPEG.")
        last = name
        url = f"data:{media_type};base64,{base64.b64encode(pictures[name]).decode()}"
        blocks = [{"type": "image", "url": url}, {"type": "text", "text": question}]
        return vision.invoke([HumanMessage(blocks)]).text

    # --- stub
    # @tool
    # def look(question: str, name: str | None = None) -> str:
    #     """Answer a question about a picture that the user sent. Leave out the name to look at it again."""
    #     return vision.invoke(f"{question} The picture is {name}.").text
    #
    # --- end
    look.handle_tool_error = True
    return look
