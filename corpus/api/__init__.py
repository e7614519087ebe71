"""The REST API. Each view parses, calls the function that pages and commands call, and renders.

The docstrings of views and serializers, and the help texts of fields, are published as the API's
reference. Notes for those who read the code are in comments.
"""
