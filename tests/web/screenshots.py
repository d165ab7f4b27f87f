"""Takes the README's screenshots of a running `taletorium serve`, or one of every screen to look over."""

from pathlib import Path

import click
from child import PHONE, TABLET, Child, launch_chromium
from playwright.sync_api import expect, sync_playwright

SIZES = {
    "phone": PHONE,
    "phone-on-its-side": {"width": 844, "height": 390},
    "tablet": TABLET,
    "projector": {"width": 1920, "height": 1080},
}


def every_screen(child):
    """Leads a child from the home screen through all the others, and yields each one's name while it shows."""

    def showing(name, landmark):
        expect(landmark).to_be_visible()
        return name

    def dialog(name, opener):
        opener.click()
        yield showing(name, child.page.get_by_role("dialog"))
        child.press("Close")

    yield showing("home", child.button("New tale"))
    child.press("New tale", "owl", "dragon")
    yield showing("cast", child.button("Take out the owl"))
    child.press("Next")
    yield showing("title", child.button("Begin"))
    child.press("Begin")
    yield showing("page", child.picture)
    address = child.page.url
    child.press("Draw")
    child.draw()
    yield showing("drawing", child.button("sailboat"))
    child.press("Stop")
    for name, opener in {"wish": "Wish", "write": "Write", "invite": "Invite friends"}.items():
        yield from dialog(name, child.button(opener))
    child.page.goto(address.replace("/tale/", "/end/"))
    yield showing("ending", child.button("Picture book"))
    child.press("My shelf")
    yield showing("shelf", child.page.get_by_role("link"))
    yield from dialog("delete", child.page.get_by_role("button", name="Delete"))
    child.page.goto(f"{address}-that-is-not-there")
    yield showing("trouble", child.button("Go home"))


def readme_pictures(child, title, out):
    child.start_tale(title=title, length="Medium")
    child.page.set_viewport_size(PHONE)
    child.press("Draw", "Red")
    child.draw(left=0.05, top=0.29, side=0.22)
    expect(child.page.locator(".guesses[aria-busy=false] .sketch")).to_have_count(3)
    child.page.screenshot(path=out / "web-phone.png")
    child.press("sailboat", "Done")
    child.page.set_viewport_size(TABLET)
    child.turn_to(2)
    child.page.mouse.move(0, 0)
    expect(child.page.locator(".painting.shown")).to_have_css("opacity", "1", timeout=30_000)
    child.page.screenshot(path=out / "web-tablet.png")


@click.command(help=__doc__)
@click.argument("link", default="http://localhost:8080/")
@click.option("--out", type=Path, default="docs/pictures", show_default=True)
@click.option("--title", default="The Treasure Island", show_default=True)
@click.option("--seed", default=8, show_default=True)
@click.option("--every-screen", "is_tour", is_flag=True, help="At each size, in place of the README's two.")
def main(link, out, title, seed, is_tour):
    out.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        child = Child(launch_chromium(playwright), seed)
        child.page.goto(link)
        if not is_tour:
            readme_pictures(child, title, out)
            return
        for screen in every_screen(child):
            for name, size in SIZES.items():
                child.page.set_viewport_size(size)
                child.page.screenshot(path=out / f"{name}-{screen}.png")


if __name__ == "__main__":
    main()
