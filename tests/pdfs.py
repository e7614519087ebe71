"""What a reader gets out of a PDF."""

import pypdfium2


def text_of(data):
    """Return the text of all pages, with every run of white space as one space."""
    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))
    return " ".join(" ".join(pages).split())
