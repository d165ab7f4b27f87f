"""Times the web page in Chromium, by its own clock: from a press to what the child then sees."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from harness import KEY, Server, Stopwatch
from taletorium.client import Client
from work import MOVES, PAGES, Case, spiral

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from web.child import Child, launch_chromium

NOTE_PRESSES = "addEventListener('pointerup', () => { window.pressed = performance.now(); }, true)"
SECONDS_UNTIL = """async (selector) => {
  while (!document.querySelector(selector)) {
    if (performance.now() - window.pressed > 120_000) throw new Error(`${selector} never appeared`);
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - window.pressed) / 1000;
}"""


def time_web_page(server: Server, cases: Sequence[Case]) -> Stopwatch:
    watch = Stopwatch()
    with sync_playwright() as playwright, Client(server.address, KEY) as client:
        browser = launch_chromium(playwright)
        for seed, case in enumerate(cases):
            tale = client.create_tale(case.title, case.members, page_count=PAGES, seed=seed)
            tale.next_page()
            tale.painting(1, "jpeg")
            child = Child(browser)
            child.context.add_init_script(NOTE_PRESSES)
            child.page.goto(f"{server.url}/#tale={tale.id}&guest={tale.token}")
            child.sees_page(1)
            _play(child, watch)
            child.context.close()
    return watch


def _play(child: Any, watch: Stopwatch) -> None:
    def until(selector: str = "body") -> float:
        return float(child.page.evaluate(SECONDS_UNTIL, selector))

    for number in range(2, PAGES + 1):
        child.press("Next")
        watch["A later page"].append(doodled := until(f'.book:has([aria-label^="Page {number} of"]) .picture > svg'))
        watch["Its painting"].append(until(".painting.shown") - doodled)
    strokes = [([128 + 6 * x for x in stroke.x], [128 + 6 * y for y in stroke.y]) for stroke in spiral()]
    for move in range(MOVES):
        child.press("Draw")
        child.draw(strokes, left=0.1 + move / MOVES, top=0.1, side=0.15)
        watch["A guess"].append(until('.guesses[aria-busy="false"] .cards button'))
        nodes = child.picture.locator("[data-node]").count()
        child.press("Done")
        watch["Adding a drawing"].append(until(f".picture > svg > :nth-child({nodes + 1} of [data-node])"))
        pad = child.page.locator(".handles").bounding_box()
        with child.page.expect_response("**/MoveCharacter"):
            x, y = pad["x"] + (0.175 + move / MOVES) * pad["width"], pad["y"] + 0.2 * pad["height"]
            child.page.mouse.move(x, y)
            child.page.mouse.down()
            child.page.mouse.move(x - 40, y + 20, steps=4)
            child.page.mouse.up()
        watch["A move"].append(until())
    child.page.evaluate("location.hash = location.hash.replace('tale', 'end')")
    child.download("Picture book")
    watch["A PDF, with one page still to paint"].append(until())
