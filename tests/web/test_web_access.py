"""The page without reading, without a pointer, without sight, and without motion."""

from axe_playwright_python.sync_playwright import Axe
from child import PHONE, TABLET
from playwright.sync_api import expect
from screenshots import every_screen

from processes import eventually, node_of

# Headless Chromium has no voices. These stand in, and record what they are asked to say.
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => %s;
speechSynthesis.speak = (utterance) => spoken.push(utterance);
"""
REMOTE = '{ name: "Remote", lang: "en-US", localService: false, default: true }'
LOCAL = '{ name: "Local", lang: "en-GB", localService: true, default: false }'
SMALLEST_BUTTON = 40
CRAMPED = f"""() => [...document.querySelectorAll(".button, .cover")]
  .filter((control) => control.checkVisibility())
  .filter((control) => {{
    const {{ width, height, left, right }} = control.getBoundingClientRect();
    return Math.min(width, height) < {SMALLEST_BUTTON} || left < 0 || right > innerWidth;
  }})
  .map((control) => control.textContent)"""


def speaking(child, *voices):
    child.context.add_init_script(VOICES % f"[{', '.join(voices)}]")
    return child


def spoken(child):
    return child.page.evaluate("spoken.map(({ text, voice }) => [text, voice.name])")


def test_axe_finds_no_fault_and_every_button_fits_a_finger(at_home):
    child, faults = speaking(at_home(), LOCAL), {}
    child.page.reload()

    for screen in every_screen(child):
        for size in (PHONE, TABLET):
            child.page.set_viewport_size(size)
            found = Axe().run(child.page).response["violations"]
            faults[screen, size["width"]] = [(fault["id"], fault["nodes"][0]["html"]) for fault in found]
            faults[screen, size["width"]] += child.page.evaluate(CRAMPED)
    assert {screen: found for screen, found in faults.items() if found} == {}


def test_the_keyboard_alone_moves_rubs_out_draws_and_turns(new_child, gateway, tale):
    child = new_child().join(gateway.url, tale)
    keys, before = child.page.keyboard, node_of(tale.read().pages[0], "owl").box

    def tab_to(control):
        for _ in range(40):
            if control.evaluate("(control) => control === document.activeElement"):
                return
            keys.press("Tab")
        raise AssertionError(f"Tab never reaches {control}")

    tab_to(child.handle("Pip"))
    keys.press("ArrowUp")
    eventually(lambda: node_of(tale.read().pages[0], "owl").box.y0 < before.y0)
    expect(child.button("Undo")).to_be_enabled()
    expect(child.handle("Pip")).to_be_focused()
    tab_to(child.handle("dragon"))
    keys.press("Delete")
    expect(child.doodle("dragon")).to_have_count(0)

    tab_to(child.button("Draw"))
    keys.press("Enter")
    for key in ["Space", *[f"Arrow{way}" for way in ("Right", "Down", "Left", "Up") for _ in range(5)], "Space"]:
        keys.press(key)
    tab_to(child.button("square"))
    keys.press("Enter")
    tab_to(child.button("Done"))
    keys.press("Enter")
    expect(child.doodle("square")).to_have_count(1)
    keys.press("PageDown")
    child.sees_page(2)
    keys.press("PageUp")
    child.sees_page(1)


def test_a_local_voice_reads_the_page_and_the_word_lights_up(new_child, gateway, tale):
    child = speaking(new_child(), REMOTE, LOCAL).join(gateway.url, tale)
    assert spoken(child)[:2] == [["Pip the owl met a green dragon.", "Local"], ["They were glad.", "Local"]]
    child.page.evaluate("spoken[1].onstart()")
    expect(child.words.locator(".lit")).to_have_text(["glad."])  # a voice that names no word is followed by the clock
    child.page.evaluate("spoken[1].onboundary({ name: 'word', charIndex: 5 })")
    expect(child.words.locator(".lit")).to_have_text(["were"])

    child.press("Rub out")
    assert spoken(child)[-1] == ["Touch something to rub it out.", "Local"]
    expect(child.words.locator(".lit")).to_have_count(0)
    child.press("Sound")
    said = spoken(child)
    child.press("Move")
    assert spoken(child) == said


def test_a_remote_voice_is_never_used(new_child, gateway, tale):
    child = speaking(new_child(), REMOTE).join(gateway.url, tale)
    child.press("Rub out")
    assert spoken(child) == []
    expect(child.button("Read to me")).to_have_count(0)


def test_lines_are_drawn_in_turn_and_then_coloured_unless_motion_is_reduced(new_child, gateway, tale):
    record = """
    window.moved = [];
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (frames, timing) {
      moved.push({ node: this.closest("[data-node]")?.dataset.node, isLine: "strokeDasharray" in frames, ...timing });
      return animate.call(this, frames, timing);
    };"""
    lively, still = new_child(reduced_motion="no-preference"), new_child()
    for child in (lively, still):
        child.context.add_init_script(record)
        child.join(gateway.url, tale)
    assert still.page.evaluate("[moved, document.getAnimations()]") == [[], []]

    owl = node_of(tale.read().pages[0], "owl")
    moved = [motion for motion in lively.page.evaluate("moved") if motion["node"] == owl.id]
    starts = [motion["delay"] for motion in moved if motion["isLine"]]
    assert len(set(starts)) > 5
    assert starts == sorted(starts)
    assert min(motion["delay"] for motion in moved if not motion["isLine"]) > starts[len(starts) // 4]


def test_a_picture_is_described_from_its_graph(new_child, gateway, tale):
    child = new_child().join(gateway.url, tale)
    picture = child.page.get_by_role("img", name="dragon")
    expect(picture).to_have_count(1)
    assert "Pip" in picture.get_attribute("aria-label")
    tale.RemoveCharacter(node_id=node_of(tale.read().pages[0], "dragon").id)
    expect(picture).to_have_count(0)
