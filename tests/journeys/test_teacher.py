"""A teacher runs a class, a lesson and a quiz, and students join from their phones."""

from playwright.sync_api import expect

from tests.pages import by_writer


def test_a_class_sees_itself_and_is_deleted(sized, scans, rex, accessible):
    site = sized
    site.get_by_role("link", name="Teach").click()
    accessible(site)
    site.get_by_label("Name of the class").fill("7b")
    site.get_by_role("button", name="Start a class").click()
    site.get_by_role("button", name="Open it to the network").click()
    expect(site.get_by_alt_text("QR code")).to_be_visible()
    phone = site.context.browser.new_page(viewport={"width": 375, "height": 700})
    for number in range(3):
        phone.goto(site.locator("#link").inner_text())
        by_writer(number, 0).save(scans / "photo.jpg")
        phone.get_by_label("made-up name").fill(f"<b>Fox {number}")
        phone.get_by_label("Your photo").set_input_files(scans / "photo.jpg")
        if number == 0:
            accessible(phone)
        phone.get_by_role("button", name="Send it").click()
        expect(phone.get_by_role("heading", name=f"<b>Fox {number}, your hand")).to_be_visible()
    expect(phone.locator("li").first).to_contain_text("of your 2 classmates")
    accessible(phone)
    expect(site.locator("#filling")).to_contain_text("3 pages so far")
    accessible(site)
    site.get_by_role("link", name="Compare the class").click()
    expect(site.locator("main")).to_contain_text("3 in 7b, with 3 pages; 153 in the IAM sample")
    accessible(site)
    site.go_back()
    site.get_by_role("button", name="Delete it all").click()
    expect(site.get_by_role("heading", name="For a lesson")).to_be_visible()
    assert not list(rex.data.glob("originals/*/*"))


def test_a_lesson_follows_its_slider_and_a_quiz_is_marked(demo, accessible):
    demo.get_by_role("link", name="Teach").click()
    demo.get_by_role("link", name="Slant costs roundness").click()
    expect(demo.locator("#after-told")).to_contain_text("leans far right")
    demo.get_by_label("Shear").fill("-30")
    expect(demo.locator("#after-told")).to_contain_text("leans far left")
    accessible(demo)
    demo.get_by_role("link", name="Teach").click()
    demo.get_by_label("Questions").fill("3")
    demo.get_by_role("button", name="Draw a quiz").click()
    demo.get_by_role("button", name="Open it to the network").click()
    phone = demo.context.browser.new_page(viewport={"width": 375, "height": 700})
    phone.goto(demo.locator("#link").inner_text())
    accessible(phone)
    for choice in phone.get_by_label("Same hand").all():
        choice.check()
    phone.get_by_role("button", name="Hand it in").click()
    expect(phone.get_by_text("Rex:")).to_have_count(3)
    accessible(phone)
    expect(demo.locator("#filling")).to_contain_text("1 has answered")
    demo.get_by_role("link", name="Show the answers").click()
    accessible(demo)
