import pytest
from child import Child, launch_chromium
from playwright.sync_api import sync_playwright

from processes import PUBLIC_KEY, Tale


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other event loop can."""
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def new_child(browser):
    children = []

    def make(**options):
        children.append(Child(browser, **options))
        return children[-1]

    yield make
    for child in children:
        child.context.close()
    assert not [error for child in children for error in child.errors if not error.startswith("Failed to load")]


@pytest.fixture
def at_home(new_child, gateway):
    """A child who has opened the classroom link."""

    def make(url=gateway.url, **options):
        child = new_child(**options)
        child.page.goto(f"{url}/#key={PUBLIC_KEY}")
        return child

    return make


@pytest.fixture
def tale(gateway):
    """One written page, so that a test knows who is on it."""
    tale = Tale(gateway)
    tale.advance(text="Pip the owl met a green dragon. They were glad.")
    return tale
