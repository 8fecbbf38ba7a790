"""What lessons and checks import: a model, sample data, stand-in services and trace display.

Importing it turns tracing off unless the reader asked for it. This is the package's one effect on import: a
notebook can be opened in any editor, and this import is the only thing that every lesson does first.
"""

from toolcourse.kit.display import show, show_error, show_json
from toolcourse.kit.lesson_setup import prepare_for_lessons
from toolcourse.kit.model.factories import chat_model, recorded_model, scripted_model
from toolcourse.kit.model.in_process import ScriptedModel
from toolcourse.kit.script import Conversation, call, raw_call, rogue_call, say, together

__all__ = [
    "Conversation",
    "ScriptedModel",
    "call",
    "chat_model",
    "raw_call",
    "recorded_model",
    "rogue_call",
    "say",
    "scripted_model",
    "show",
    "show_error",
    "show_json",
    "together",
]

prepare_for_lessons()
