"""The machinery of the course: its catalog, kit, grader and commands."""
