"""What a person does with a mouse. Places are shares of an element."""


def drag(page, element, start, end):
    element.scroll_into_view_if_needed()
    edges = element.bounding_box()
    for at, (x, y) in enumerate((start, end)):
        page.mouse.move(edges["x"] + x * edges["width"], edges["y"] + y * edges["height"], steps=3)
        (page.mouse.up if at else page.mouse.down)()
