import re

from langchain.messages import AIMessageChunk
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.outputs import ChatGenerationChunk


class FakeModel(GenericFakeChatModel):
    """A scripted model: it gives the replies that you list, in order, whole or as a stream."""

    def bind_tools(self, tools, **options):
        return self

    def _stream(self, messages, *args, **options):
        reply = self._generate(messages).generations[0].message
        for word in re.findall(r"\S+\s*|\s+", reply.text):
            yield ChatGenerationChunk(message=AIMessageChunk(word))
        yield ChatGenerationChunk(message=AIMessageChunk("", tool_calls=reply.tool_calls))
