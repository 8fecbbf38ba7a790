"""Everything that is generated from the course's sources: stubs, notebook outputs and the site."""
