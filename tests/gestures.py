"""What a person does with a mouse. Places are shares of an element."""


def drag(page, element, start, end):
    element.scroll_into_view_if_needed()
    edges = element.bounding_box()

    def move_to(x, y):
        page.mouse.move(edges["x"] + x * edges["width"], edges["y"] + y * edges["height"], steps=3)

    move_to(*start)
    page.mouse.down()
    move_to(*end)
    page.mouse.up()


def open_case(site, button="Verify signatures"):
    """Each page's form does nothing until its scripts have loaded."""
    site.get_by_role("link", name="Cases").click()
    site.wait_for_url("**/cases/")
    site.get_by_label("Reference of the case").fill("The will")
    site.get_by_role("button", name=button).click()
    site.get_by_label("Add known files").wait_for(state="attached")
    site.wait_for_load_state()
