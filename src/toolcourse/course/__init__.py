"""What the course holds: its catalog, exercise markers, assignments and the error index."""
