"""What leaves in a zip or a wheel: a submission, and the contents of a handout."""
