"""IIIF: pages from libraries' servers, and each collection as a manifest of its own."""
