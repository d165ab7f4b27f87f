"""A child alone with the page."""

import base64
import io
import json
import re

from child import BOAT, PHONE
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from processes import PUBLIC_KEY, SECRET, Tale, eventually, kinds, node_of, refused
from taletorium.gateway.web import STATIC

MARKUP = "<b>Zoë</b> & <img src=x onerror=alert(1)>"
UNFIT = "fuck"


def pdf_text(download):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(download.path()).pages).split())


def tale_on_screen(child, gateway):
    return Tale.existing(gateway, child.page.url.split("/tale/")[1].split("/")[0], SECRET)


def test_a_child_draws_a_boat_rubs_someone_out_and_keeps_the_book(at_home, gateway):
    child = at_home(reduced_motion="no-preference", service_workers="allow")
    child.start_tale()
    tale = tale_on_screen(child, gateway)
    assert [(member.name, member.kind) for member in tale.read().cast] == [("Pip", "owl"), ("", "dragon")]

    child.press("Draw", "Red")
    child.draw()
    expect(child.button("sailboat").locator("svg.sketch")).to_be_visible()
    child.press("sailboat", "Done")
    child.turn_to(2)
    expect(child.words).to_contain_text("sailboat")
    expect(child.doodle("sailboat")).to_have_count(1)
    boat = node_of(tale.read().pages[1], "sailboat")
    assert boat.drawn_by_child
    assert [stroke.color_hex for stroke in boat.strokes] == ["#d8403a"] * len(BOAT)

    leaver = next(node for node in tale.read().pages[1].nodes if node.kind in ("dragon", "owl"))
    child.press("Rub out")
    child.touch(leaver.name)
    expect(child.doodle(leaver.name)).to_have_count(0)
    last = child.turn_to_the_end(2)
    pages = tale.read().pages
    assert (len(pages), pages[-1].is_ending) == (last, True)
    assert not [page.number for page in pages[1:] if leaver.id in {node.id for node in page.nodes}]

    book = child.download("Picture book")
    assert book.suggested_filename == "The Lost Moon.pdf"
    assert "The Lost Moon" in pdf_text(book)
    assert "sailboat" in pdf_text(book)
    assert child.errors == []
    assert all(url.startswith((gateway.url, "data:", "blob:")) for url in child.urls)

    child.press("Wish for more", "Rainbow", "Done")
    child.sees_page(last + 1)
    assert tale.read().told_pages == last + 1


def test_dragging_rubbing_out_undoing_and_telling_again(new_child, gateway, tale):
    child = new_child().join(gateway.url, tale)
    before = node_of(tale.read().pages[0], "owl").box
    expect(child.button("Undo")).to_be_disabled()

    child.drag("Pip", 0, -2000)
    expect(child.button("Undo")).to_be_enabled()
    moved = node_of(tale.read().pages[0], "owl").box
    assert (moved.x0, moved.y0) == (before.x0, 0)
    child.press("Undo")
    eventually(lambda: node_of(tale.read().pages[0], "owl").box == before)

    child.press("Rub out")
    child.touch("dragon")
    expect(child.doodle("dragon")).to_have_count(0)
    child.press("Undo")
    expect(child.doodle("dragon")).to_be_visible()

    told = tale.read().last_sequence
    expect(child.page.locator("#notice")).to_be_empty()
    child.press("Tell again")
    expect(child.page.locator("#notice")).to_contain_text("This page goes the same way")
    child.sees_page(1)
    assert (tale.read().told_pages, tale.read().last_sequence) == (1, told + 1)


def test_the_last_page_that_a_tale_can_have_leads_to_its_books(new_child, gateway, tale):
    child = new_child()
    limits = (STATIC / "js/api/limits.js").read_text().replace("PAGES = 300", "PAGES = 1")
    child.context.route("**/limits.js", lambda route: route.fulfill(body=limits, content_type="text/javascript"))
    child.join(gateway.url, tale).press("The End")
    expect(child.button("Picture book")).to_be_visible()


def test_typing_a_title_replaces_the_suggested_one(at_home):
    child = at_home()
    child.press("New tale", "owl", "Next")
    title = child.page.get_by_label("Or type your own")
    title.click()
    child.page.keyboard.type("My")
    child.press("Short")
    title.click()
    child.page.keyboard.type(" Owl")
    expect(title).to_have_value("My Owl")


def test_a_finger_and_a_pen_draw_and_a_resting_palm_does_not(new_child, gateway, tale):
    child = new_child(viewport=PHONE, has_touch=True, is_mobile=True).join(gateway.url, tale)
    device = child.context.new_cdp_session(child.page)
    child.button("Draw").tap()
    pad = child.page.locator(".pad").bounding_box()

    def at(across, down):
        return {"x": pad["x"] + across * pad["width"], "y": pad["y"] + down * pad["height"]}

    def touch(kind, *points):
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    touch("touchStart", at(0.1, 0.1))
    touch("touchMove", at(0.1, 0.4))
    touch("touchEnd")
    touch("touchStart", at(0.9, 0.9))
    for kind, point in ("mousePressed", at(0.1, 0.1)), ("mouseMoved", at(0.4, 0.1)), ("mouseReleased", at(0.4, 0.1)):
        device.send("Input.dispatchMouseEvent", {"type": kind, "button": "left", "pointerType": "pen", **point})
    touch("touchEnd")
    child.press("Type it")
    child.answer("flag")

    expect(child.doodle("flag")).to_have_count(1)
    flag = node_of(tale.read().pages[0], "flag")
    assert len(flag.strokes) == 2
    assert [round(side, 1) for side in (flag.box.x0, flag.box.y0, flag.box.x1, flag.box.y1)] == [0.1, 0.1, 0.4, 0.4]


def test_refused_words_and_drawings_come_back_to_be_mended(new_child, gateway, tale):
    child = new_child().join(gateway.url, tale)
    child.press("Draw")
    child.draw()
    child.press("Type it")
    child.answer(UNFIT)
    expect(child.page.get_by_role("alert")).to_contain_text("don’t fit in a fairy tale")
    expect(child.page.locator(".pad .ink")).to_have_count(len(BOAT))
    child.answer("ship")
    expect(child.doodle("ship")).to_have_count(1)

    child.press("Write")
    child.answer(f"Pip said {UNFIT}.")
    expect(child.page.get_by_role("alert")).to_contain_text("don’t fit in a fairy tale")
    expect(child.page.get_by_role("textbox")).to_have_value(f"Pip said {UNFIT}.")
    child.answer("Pip said hello.")
    child.sees_page(2)
    assert [page.text for page in tale.read().pages[1:]] == ["Pip said hello."]
    assert "ship" in kinds(tale.read().pages[0])


def test_a_photo_is_shrunk_and_stripped_before_it_picks_a_character(at_home):
    child = at_home()
    child.press("New tale")
    photo, exif = io.BytesIO(), Image.Exif()
    exif[0x010E] = "our house"
    Image.new("RGB", (2000, 1500), "green").save(photo, "JPEG", exif=exif)
    camera = child.page.locator("input[type=file]")
    camera.set_input_files({"name": "me.jpg", "mimeType": "image/jpeg", "buffer": b"no photo"})
    expect(child.page.get_by_role("status")).to_have_text("That file is not a photo.")

    with child.page.expect_request("**/SuggestCharacter") as asked:
        camera.set_input_files({"name": "me.jpg", "mimeType": "image/jpeg", "buffer": photo.getvalue()})
    sent = Image.open(io.BytesIO(base64.b64decode(json.loads(asked.value.post_data)["photo"])))
    assert (sent.size, dict(sent.getexif())) == ((512, 384), {})
    expect(child.page.get_by_role("button", name="Take out the")).to_have_count(1)


def test_markup_in_every_field_stays_text(at_home, gateway):
    child = at_home()

    def stays_text(page=child.page):
        assert page.locator("b, i:not(:empty), img[src=x], [onerror]").count() == 0

    child.press("New tale", "owl", "Someone else")
    child.answer("<i>yak</i>")
    child.page.get_by_label("The owl’s name").fill("<b>Łucja</b>")
    expect(child.button("Take out the <i>yak</i>")).to_be_visible()
    child.press("Next")
    child.page.get_by_label("Or type your own").fill(MARKUP)
    stays_text()
    child.press("Short", "Begin")
    child.sees_page(1)
    expect(child.page.get_by_role("heading")).to_have_text(MARKUP)
    stays_text()

    child.press("Draw")
    child.draw()
    child.press("Type it")
    child.answer("<b>boat</b>")
    expect(child.handle("<b>boat<.b>")).to_be_visible()
    expect(child.picture).to_contain_text("<b>boat</b>")
    stays_text()
    child.press("Wish")
    child.answer(f"they find {MARKUP}")
    child.sees_page(2)
    stays_text()
    child.press("Write")
    text = f"The owl and the dragon sat under a tree and read a story book. It said </svg></p>{MARKUP} on the cover."
    child.answer(text)
    child.sees_page(3)
    expect(child.words).to_have_text(text)
    stays_text()

    child.page.goto(f"{gateway.url}/#/end/{tale_on_screen(child, gateway).id}")
    assert MARKUP in pdf_text(child.download("Picture book"))
    html = child.download("Moving book")
    assert re.fullmatch(r"[\w ]+\.html", html.suggested_filename)
    book = child.context.new_page()
    book.set_content(html.path().read_text())
    expect(book.get_by_role("heading", name=MARKUP)).to_be_attached()
    stays_text(book)
    book.close()
    child.press("My shelf", f"Delete {MARKUP}")
    expect(child.page.get_by_role("dialog")).to_contain_text(MARKUP)
    stays_text()
    assert child.errors == []


def test_the_page_installs_and_a_book_opens_offline(new_child, gateway, tale):
    tale.advance(text="Pip flew home.")
    child = new_child(service_workers="allow").join(gateway.url, tale)
    child.press("Back")
    child.sees_page(1)
    child.page.evaluate("navigator.serviceWorker.ready")
    faults = child.context.new_cdp_session(child.page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {fault["errorId"] for fault in faults} <= {"in-incognito"}

    child.context.set_offline(True)
    child.page.goto("about:blank")
    assert child.page.goto(gateway.url).from_service_worker
    child.page.get_by_role("link", name="The Lost Moon").click()
    child.sees_page(2)
    expect(child.words).to_have_text("Pip flew home.")
    expect(child.page.get_by_text("Offline")).to_be_visible()
    child.press("Back")
    expect(child.doodle("dragon")).to_be_visible()


def test_deleting_asks_a_grown_up(at_home, gateway):
    child = at_home()
    child.start_tale()
    tale = tale_on_screen(child, gateway)
    child.press("My shelf", "Delete The Lost Moon")
    child.answer("1")
    expect(child.page.get_by_role("alert")).to_have_text("That is not it.")
    assert tale.read().told_pages == 1

    numbers = {"three": 3, "four": 4, "six": 6, "thirteen": 13, "fourteen": 14, "sixteen": 16}
    numbers |= {"seventeen": 17, "eighteen": 18}
    one, other = re.search(r"(\w+) times (\w+)", child.page.get_by_role("dialog").inner_text()).groups()
    child.answer(str(numbers[one] * numbers[other]))
    expect(child.page.get_by_role("link")).to_have_count(0)
    with refused("NOT_FOUND", "no tale"):
        tale.read()
    kept = "import('./js/tale/storage.js').then((kept) => Promise.all([kept.loadTales(), kept.loadPicture(id, 1)]))"
    assert child.page.evaluate(f"(id) => {kept}", tale.id) == [[], None]


def test_a_device_with_no_key_asks_for_one(new_child, gateway):
    child = new_child()
    child.page.goto(gateway.url)
    child.press("New tale")
    child.page.get_by_label("Classroom link or public key").fill(f"{gateway.url}/#key={PUBLIC_KEY}")
    child.press("Try again")
    expect(child.button("owl")).to_be_visible()
