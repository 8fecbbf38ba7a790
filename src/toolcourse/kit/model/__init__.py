"""The scripted, recorded and local models behind `toolcourse.kit`, and the choice among them."""
