"""What runs under Pyodide, in the page's worker. Nothing on a desktop imports it."""
