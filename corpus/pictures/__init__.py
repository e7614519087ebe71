"""The pictures on the pages: images of documents, made when first asked for, and SVG drawings."""
