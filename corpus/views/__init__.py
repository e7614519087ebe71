"""The views of pages and images. They only read: every change goes through the API."""
