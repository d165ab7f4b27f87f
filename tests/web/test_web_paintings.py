"""The painting that comes over the doodles, and gives way to a child's hand."""

from base64 import b64encode

from playwright.sync_api import expect

from taletorium.v1.tale_pb2 import PICTURE_STYLE_PAINTING_JPEG


def sees_painting(child, tale, number):
    data = tale.GetPicture(page_number=number, style=PICTURE_STYLE_PAINTING_JPEG).data
    painting = child.page.locator(".painting.shown").first
    expect(painting).to_have_attribute("src", f"data:image/jpeg;base64,{b64encode(data).decode()}")
    expect(painting).to_have_css("opacity", "1")


def test_a_painting_follows_the_doodles_and_gives_way_to_every_move(new_child, gateway, tale):
    child = new_child(reduced_motion="no-preference").join(gateway.url, tale)
    shown = child.page.locator(".painting.shown")
    expect(shown).to_have_count(1)
    assert child.picture.evaluate("svg => svg.getAnimations({ subtree: true }).length") == 0
    sees_painting(child, tale, 1)

    child.handle("Pip").hover()
    child.page.mouse.down()
    child.page.mouse.move(300, 300, steps=3)
    assert shown.count() == 0
    with child.page.expect_response("**/MoveCharacter"):
        child.page.mouse.up()
    sees_painting(child, tale, 1)

    child.context.set_offline(True)
    child.press("Rub out")
    child.touch("dragon")
    expect(shown).to_have_count(0)
    with child.page.expect_response("**/RemoveCharacter"):
        child.context.set_offline(False)
    sees_painting(child, tale, 1)


def test_earlier_pages_are_painted_when_they_are_reached_and_kept_on_the_device(new_child, gateway, tale):
    tale.advance(text="That night, Pip flew to the forest.")
    child = new_child().join(gateway.url, tale)
    sees_painting(child, tale, 2)
    child.press("Back")
    sees_painting(child, tale, 1)
    child.context.set_offline(True)
    child.press("Next")
    sees_painting(child, tale, 2)
    child.page.evaluate("location.hash = '#/'")
    assert child.page.locator(".cover img").get_attribute("src").startswith("data:image/jpeg")
