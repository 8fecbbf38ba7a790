"""Derive the grader's table of what differs between the supported Pythons' standard libraries."""
