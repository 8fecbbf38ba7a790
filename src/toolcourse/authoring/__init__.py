"""A maintainer's commands: stubs, proofs of exercises, lessons' outputs and pins."""
