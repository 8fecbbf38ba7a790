"""What lessons and checks import: a model, sample data, stand-in services and trace display."""

from toolcourse.kit.display import show, show_error, show_json
from toolcourse.kit.models import chat_model, scripted_model
from toolcourse.kit.script import Conversation, call, raw_call, rogue_call, say, together
from toolcourse.kit.scripted import ScriptedModel

__all__ = [
    "Conversation",
    "ScriptedModel",
    "call",
    "chat_model",
    "raw_call",
    "rogue_call",
    "say",
    "scripted_model",
    "show",
    "show_error",
    "show_json",
    "together",
]
