"""One child's device: a Chromium context, worked as a child would, by pointer and by what the buttons are called."""

import json
import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

BOAT = json.loads((Path(__file__).parents[2] / "examples/boat.ndjson").read_text())["drawing"]
PHONE, TABLET = {"width": 390, "height": 740}, {"width": 1080, "height": 810}
PATIENCE_MS = 180_000
# A name that leads to loopback but is not a secure context, like a laptop's address in a classroom.
CLASSROOM_HOST = "classroom.test"
# The page leaves the seed to the gateway. With one, a run can be repeated.
SEEDED = """
const send = fetch;
window.fetch = (url, options) => url.endsWith("/CreateTale")
  ? send(url, { ...options, body: JSON.stringify({ ...JSON.parse(options.body), seed: %d }) })
  : send(url, options);
"""

expect.set_options(timeout=PATIENCE_MS)


def launch_chromium(playwright):
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert path, "the web page's tests need Chromium on PATH: apt-get install chromium"
    flags = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules=MAP {CLASSROOM_HOST} 127.0.0.1"]
    return playwright.chromium.launch(executable_path=path, args=flags)


class Child:
    def __init__(self, browser, seed=7, **options):
        usual = {"viewport": TABLET, "reduced_motion": "reduce", "service_workers": "block"}
        self.context = browser.new_context(**usual | options)
        self.context.add_init_script(SEEDED % seed)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.errors, self.urls = [], []
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(f"uncaught: {error.stack}"))
        self.context.on("request", lambda request: self.urls.append(request.url))
        self.words = self.page.locator(".words")
        self.picture = self.page.locator(".picture > svg")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def start_tale(self, cast=("owl", "dragon"), title="The Lost Moon", hero="Pip", length="Short"):
        self.press("New tale", *cast)
        self.page.get_by_label(f"The {cast[0]}’s name").fill(hero)
        self.press("Next")
        self.page.get_by_label("Or type your own").fill(title)
        self.press(length, "Begin")
        self.sees_page(1)

    def sees_page(self, number):
        """Both at once: the number also shows while a page is only asked for."""
        book = self.page.locator(".book", has=self.page.get_by_role("img", name=f"Page {number} of"))
        expect(book.locator(".picture > svg")).to_be_visible()

    def turn_to(self, number):
        self.press("Next")
        self.sees_page(number)

    def turn_to_the_end(self, number):
        """From page `number`. Returns the last page's."""
        while not self.button("The End").is_visible():
            self.turn_to(number := number + 1)
        self.press("The End")
        expect(self.page.get_by_role("heading", name="The End")).to_be_visible()
        return number

    def answer(self, words):
        self.page.get_by_role("dialog").get_by_role("textbox").fill(words)
        self.page.get_by_role("dialog").get_by_role("button", name="Done").click()

    def draw(self, strokes=BOAT, left=0.68, top=0.5, side=0.28):
        pad = self.page.locator(".pad").bounding_box()
        scale = side * pad["width"] / 255
        for xs, ys in strokes:
            for index, (x, y) in enumerate(zip(xs, ys, strict=True)):
                across, down = pad["x"] + left * pad["width"], pad["y"] + top * pad["height"]
                self.page.mouse.move(across + x * scale, down + y * scale)
                if not index:
                    self.page.mouse.down()
            self.page.mouse.up()

    def handle(self, name):
        return self.page.locator(".handles").get_by_role("button", name=re.compile(rf"^(Rub out )?{name}(:|$)"))

    def doodle(self, name):
        return self.picture.locator("[data-node]").filter(has=self.page.locator(f"title:text-is('{name}')"))

    def touch(self, name):
        """Where nothing smaller lies over it."""
        free_point = """(handle) => {
          const { x, y, width, height } = handle.getBoundingClientRect();
          const shares = [0.5, 0.3, 0.7, 0.15, 0.85];
          const points = shares.flatMap((across) => shares.map((down) => [x + across * width, y + down * height]));
          return points.find((point) => document.elementFromPoint(...point) === handle);
        }"""
        self.page.mouse.click(*self.handle(name).evaluate(free_point))

    def drag(self, name, right, down):
        box = self.handle(name).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=4)
        self.page.mouse.up()

    def join(self, url, tale):
        """Opens a tale that was made through the API, by a link that carries its token."""
        token = tale.headers[0][1].removeprefix("Bearer ")
        self.page.goto(f"{url}/#tale={tale.id}&guest={token}")
        self.sees_page(tale.read().told_pages)
        return self

    def invitation(self):
        self.press("Invite friends")
        link = self.page.get_by_role("dialog").get_by_role("textbox").input_value()
        self.press("Close")
        return link

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value
