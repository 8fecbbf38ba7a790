"""The side that decides: it runs the checks, holds what they expect, and never runs a student's code."""
