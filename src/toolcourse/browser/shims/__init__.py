"""Stand-ins for modules that the browser lacks. They are installed beside the libraries."""
