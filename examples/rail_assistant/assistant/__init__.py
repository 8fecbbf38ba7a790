"""A rail travel assistant behind a web server."""
