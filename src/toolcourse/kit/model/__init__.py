"""The scripted model behind `toolcourse.kit`, and the choice between it and a live one."""
