"""Several devices on one tale, over a network that fails."""

from child import CLASSROOM_HOST, PHONE
from playwright.sync_api import expect

from processes import PUBLIC_KEY, SECRET, Tale


def lines(child):
    return child.picture.locator("[data-node] path").evaluate_all("paths => paths.map((path) => path.outerHTML)")


def drawings(tale):
    return sorted(node.kind for node in tale.read().pages[-1].nodes if node.drawn_by_child)


def add_drawing(child, word, left=0.05):
    child.press("Draw")
    child.draw([([0, 250, 120, 0], [250, 250, 0, 250])], left=left, top=0.05, side=0.15)
    child.press("Type it")
    child.answer(word)


def test_two_children_share_a_tale_and_agree_after_one_was_offline(at_home, new_child, gateway):
    owner, guest = at_home(gateway.url.replace("127.0.0.1", CLASSROOM_HOST)), new_child(viewport=PHONE)
    assert not owner.page.evaluate("isSecureContext")
    owner.start_tale()
    link = owner.invitation()
    guest.page.goto(link)
    guest.sees_page(1)
    tale = Tale.existing(gateway, guest.page.url.split("/")[-1], SECRET)
    expect(guest.button("Invite friends")).to_have_count(0)
    add_drawing(guest, "pyramid")
    expect(owner.doodle("pyramid")).to_have_count(1)

    guest.context.set_offline(True)
    expect(guest.page.get_by_text("Offline")).to_be_visible()
    add_drawing(guest, "tepee", left=0.4)
    expect(guest.picture.locator(".ink")).to_have_count(1)
    owner.turn_to(2)
    add_drawing(owner, "volcano", left=0.8)
    expect(owner.doodle("volcano")).to_have_count(1)
    assert "tepee" not in drawings(tale)
    guest.context.set_offline(False)

    for child in (owner, guest):
        child.sees_page(2)
        for word in ("pyramid", "tepee", "volcano"):
            expect(child.doodle(word)).to_have_count(1)
        expect(child.picture.locator(".ink")).to_have_count(0)
        expect(child.words).to_have_text(tale.read().pages[1].text)
    assert lines(owner) == lines(guest)
    assert drawings(tale) == ["pyramid", "tepee", "volcano"]
    expect(guest.page.get_by_text("Offline")).to_have_count(0)

    secrets = [link.split("guest=")[1], PUBLIC_KEY]
    seen = [owner.page.url, guest.page.url, *(url.split("#")[0] for url in owner.urls + guest.urls)]
    assert not [url for url in seen for secret in secrets if secret in url]
    assert owner.errors == []


def test_a_drawing_whose_reply_is_lost_counts_once_even_after_a_reload(new_child, gateway, tale):
    child = new_child().join(gateway.url, tale)

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    child.page.route("**/AddDoodle", lose_the_reply, times=1)
    with child.page.expect_response("**/AddDoodle"):
        add_drawing(child, "pyramid")
    assert drawings(tale) == ["pyramid"]

    child.page.route("**/AddDoodle", lambda route: route.abort())
    with child.page.expect_event("requestfailed", lambda request: request.url.endswith("AddDoodle")):
        add_drawing(child, "tepee", left=0.5)
    expect(child.page.get_by_text("The storyteller is busy")).to_be_visible()
    child.page.goto("about:blank")
    child.page.unroute("**/AddDoodle")
    assert drawings(tale) == ["pyramid"]
    child.page.go_back()
    expect(child.doodle("tepee")).to_have_count(1)
    assert drawings(tale) == ["pyramid", "tepee"]


def test_two_children_who_turn_the_page_together_get_one_page(new_child, gateway, tale):
    quick, slow = (new_child().join(gateway.url, tale) for _ in range(2))
    slow.context.set_offline(True)
    expect(slow.page.get_by_text("Offline")).to_be_visible()
    slow.press("Next")
    quick.turn_to(2)
    with slow.page.expect_response("**/AdvanceTale"):
        slow.context.set_offline(False)
    slow.sees_page(2)
    expect(slow.words).to_have_text(quick.words.text_content())
    assert tale.read().told_pages == 2


def test_a_drawing_in_hand_outlasts_a_friends_page_turn(new_child, gateway, tale):
    child = new_child().join(gateway.url, tale)
    child.press("Draw")
    child.draw()
    tale.advance(text="Pip flew home.")
    child.sees_page(2)
    child.press("sailboat", "Done")
    expect(child.doodle("sailboat")).to_have_count(1)
    assert drawings(tale) == ["sailboat"]


def test_a_guest_can_still_read_a_deleted_tale_and_a_dead_link_says_so(new_child, gateway, tale):
    child = new_child().join(gateway.url, tale)
    tale.DeleteTale()
    expect(child.page.get_by_text("Only this copy is left")).to_be_visible()
    expect(child.button("Draw")).to_be_disabled()
    expect(child.doodle("dragon")).to_be_visible()

    child.page.goto(f"{gateway.url}/#tale=none&guest=none")
    expect(child.page.get_by_text("part of its link is missing")).to_be_visible()
    child.press("Go home")
    expect(child.page.get_by_role("link", name="The Lost Moon")).to_be_visible()
