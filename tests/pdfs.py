"""What a reader gets out of a PDF."""

import pypdfium2


def text_of(data):
    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))
    return " ".join(" ".join(pages).split())
