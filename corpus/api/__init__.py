"""The REST API. Each view parses, calls the function that pages and commands call, and renders."""
