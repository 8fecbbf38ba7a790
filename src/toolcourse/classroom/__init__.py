"""Grade a class: take in what was submitted, run it, and write grades, feedback and reports."""
