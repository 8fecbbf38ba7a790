"""The site: pages generated from the course's files, and what a browser needs to grade exercises."""
