"""The side that runs a student's code: it does what the judge asks, and reports what happened as data."""
