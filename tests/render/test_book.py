"""The three books, read back by pypdf and by Chromium."""

import asyncio
import math
import re
import shutil
import signal
from io import BytesIO
from xml.etree import ElementTree

import pytest
from axe_playwright_python.async_playwright import Axe
from PIL import Image
from playwright.async_api import async_playwright
from pypdf import PdfReader

from processes import BOAT, PATIENCE, SECRET_KEY, refused
from taletorium.client import Client
from taletorium.render.book.__main__ import bind
from taletorium.render.book.coloring import uncolored
from taletorium.render.book.contents import contents_of
from taletorium.render.service import RenderService
from taletorium.shared import limits
from taletorium.shared.serving import Scheduler
from taletorium.v1.page_pb2 import Box, CastMember, Node, Page, Stroke
from taletorium.v1.render_pb2 import RenderBookRequest, RenderSvgRequest
from taletorium.v1.render_pb2_grpc import RenderServiceStub
from taletorium.v1.tale_pb2 import BOOK_FORMAT_HTML, BOOK_FORMAT_PDF, Tale

# HTML, XML, a template's and Typst's markup.
MARKUP = """</title><b id="x">&amp;{{a}}#box[red]$\\"""
PROSE = "Pip looked under the bench, behind the old oak tree, and all the way along the river. "


def doodle(kind, name="", points=12, **fields):
    turns = [2 * math.pi * point / points for point in range(points + 1)]
    ring = Stroke(x=[round(127 + 127 * math.cos(t)) for t in turns], y=[round(127 + 127 * math.sin(t)) for t in turns])
    box = Box(x0=0.3, y0=0.4, x1=0.6, y1=0.8)
    return Node(
        id=name or kind,
        kind=kind,
        name=name or kind,
        color_hex="#d83a2e",
        weight=1,
        aspect=1,
        box=box,
        strokes=[ring],
        **fields,
    )


def tale_of(*texts, title="Jam", nodes=None, **fields):
    nodes = [doodle("owl", "Pip")] if nodes is None else nodes
    pages = [Page(number=number, text=text, nodes=nodes) for number, text in enumerate(texts, 1)]
    return Tale(title=title, pages=pages, **fields)


def pdf_of(tale):
    return PdfReader(BytesIO(bind(RenderBookRequest(tale=tale, format=BOOK_FORMAT_PDF))))


def squeezed(text):
    return "".join(text.split())


def shows(sheet, text):
    return squeezed(text) in squeezed(sheet.extract_text())


@pytest.fixture
async def open_book(tmp_path):
    async with async_playwright() as playwright:
        browser, faults = await playwright.chromium.launch(executable_path=shutil.which("chromium")), []

        async def open_one(book, **settings):
            (tmp_path / "book.html").write_bytes(book)
            page = await browser.new_page(**settings)
            page.set_default_timeout(PATIENCE * 1000)
            page.on("console", lambda message: faults.append(message.text))
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
            await page.goto((tmp_path / "book.html").as_uri())
            return page

        yield open_one
        assert not faults


def test_a_cover_then_a_sheet_for_each_page_in_embedded_fonts():
    texts = ["Η Ελένη βρήκε το φεγγάρι.", "Маша нашла луну.", "Nguyễn found a fluffy fish."]
    cast = [CastMember(name="Zoë", kind="owl"), CastMember(name="Łucja", kind="girl"), CastMember(kind="dragon")]
    tale = tale_of(*texts, title="Zoë & Łucja", nodes=[doodle("owl", "Zoë")], cast=cast)
    tale.pages[-1].is_ending = True
    book = pdf_of(tale)
    cover, *sheets = book.pages
    assert book.metadata.title == "Zoë & Łucja"
    assert shows(cover, "Zoë & Łucja Zoë Łucja the dragon")
    assert not shows(cover, "boxes")
    assert all(shows(sheet, text) for sheet, text in zip(sheets, texts, strict=True))
    assert [shows(sheet, "The End") for sheet in sheets] == [False, False, True]
    for font in (font.get_object() for sheet in book.pages for font in sheet["/Resources"]["/Font"].values()):
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]


def test_the_cover_owns_up_to_a_character_that_no_font_has():
    cover, _ = pdf_of(tale_of("Pip \U0003fffd sat\u200d.\n")).pages
    assert shows(cover, "printed as boxes (U+3FFFD)")


def test_the_longest_page_fits_its_sheet_and_one_endless_word_loses_nothing():
    prose = (PROSE * 30)[: limits.PAGE_CHARACTERS]
    _, sheet, *rest = pdf_of(tale_of(prose, "W" * limits.PAGE_CHARACTERS)).pages
    assert shows(sheet, prose)
    lines = [line for sheet in rest for line in re.findall("W+", sheet.extract_text())]
    assert sum(map(len, lines)) == limits.PAGE_CHARACTERS
    assert max(map(len, lines)) < 60


def test_the_largest_cast_and_title_fit_the_cover():
    names = [f"{letter}{' Winifred' * 6}" for letter in "ABCDEFGHIJKL"]
    title = (PROSE * 3)[: limits.TITLE_CHARACTERS]
    cast, nodes = [CastMember(name=name, kind="owl") for name in names], [doodle("owl", name) for name in names]
    cover, _ = pdf_of(tale_of("Hello.", title=title, cast=cast, nodes=nodes)).pages
    assert all(shows(cover, words) for words in [title, *names])


def test_a_tale_with_nothing_drawn_is_still_a_book():
    assert len(pdf_of(tale_of("Hush.", nodes=[])).pages) == 2


def test_each_of_the_cast_gets_their_own_portrait():
    nodes = [doodle("cat", "Old Tom"), doodle("cat", "Old Meg"), doodle("cat"), doodle("queen", "Bea")]
    members = [("", "black cat"), ("Old Meg", "cat"), ("Old Tom", "cat"), ("Queen Bea", "queen"), ("Rex", "dog")]
    cast = [CastMember(name=name, kind=kind) for name, kind in members]
    assert [(one.text, one.description) for one in contents_of(tale_of("Hi.", nodes=nodes, cast=cast)).cast] == [
        ("the black cat", "A cat."),
        ("Old Meg", "Old Meg the cat."),
        ("Old Tom", "Old Tom the cat."),
        ("Queen Bea", "Bea the queen."),
        ("Rex", ""),
    ]


def test_with_no_cast_beings_lead_the_cover():
    nodes = [doodle("tree"), doodle("kite"), doodle("cake"), doodle("bird")]
    assert [one.text for one in contents_of(tale_of("Hi.", nodes=nodes)).cast] == ["the bird", "the tree", "the kite"]


def test_a_colouring_book_has_the_same_lines_and_no_colour():
    def lines(picture):
        return [path.get("d") for path in ElementTree.fromstring(picture.svg).iterfind("*[@data-node]//{*}path")]

    colored = contents_of(tale_of("Hi."))
    bare = uncolored(colored)
    assert lines(bare.pages[0]) == lines(colored.pages[0]) != []
    for picture in bare.cast + bare.pages:
        assert set(re.findall("#[0-9a-f]{6}", picture.svg)) == {"#2b2b2b", "#ffffff"}


async def test_the_html_book_draws_itself_and_axe_finds_no_fault(open_book):
    book = bind(RenderBookRequest(tale=tale_of("Pip sat.", "Pip flew."), format=BOOK_FORMAT_HTML))
    spy = "const animate = Element.prototype.animate; window.drawn = [];"
    spy += "Element.prototype.animate = function (...all) { drawn.push(this); return animate.apply(this, all) }"
    is_drawn = "drawn.some((line) => line.matches('#page-2 path[fill=none]'))"
    for motion, draws_unasked in (("no-preference", True), ("reduce", False)):
        page = await open_book(book, reduced_motion=motion, viewport={"width": 390, "height": 800})
        await page.evaluate(f"() => {{ {spy} }}")
        assert not await page.evaluate(is_drawn)
        await page.locator("#page-2").scroll_into_view_if_needed()
        if not draws_unasked:
            assert not await page.evaluate("drawn.length")
            await page.get_by_role("button", name="Draw page 2 again").click()
        async with asyncio.timeout(PATIENCE):
            while not await page.evaluate(is_drawn):
                await asyncio.sleep(0.05)
    assert await page.evaluate("document.fonts.load('1em Andika', 'Ł').then((faces) => faces.length)") == 1
    assert await page.locator("#page-1").get_by_role("img", name="Pip the owl.").count() == 1
    assert (await Axe().run(page)).response["violations"] == []


async def test_markup_in_every_field_stays_text(gateway, open_book):
    name, kind, word, text = (
        f"Zoë{MARKUP}",
        f"owl{MARKUP}",
        f"boat{MARKUP}",
        f"A fox said {MARKUP} <script>a()</script>",
    )
    title = f"Łucja {MARKUP}"
    with Client(gateway.address, SECRET_KEY) as client:
        tale = client.create_tale(
            title, [CastMember(name=name, kind=kind, trait=MARKUP), CastMember(kind=f"{kind}s")], seed=1
        )
        tale.next_page(text=text, unscreened=True)
        tale.add_doodle(BOAT, word)
        tale.next_page(wish=f"a cake {MARKUP}")
        told = tale.read()
        pictures = [ElementTree.fromstring(tale.picture(page.number)) for page in told.pages]
        pdfs = [PdfReader(BytesIO(tale.export(book))) for book in ("pdf", "coloring")]
        page = await open_book(tale.export("html"))

    assert [[len(sheet.images) for sheet in pdf.pages[1:]] for pdf in pdfs] == [[1, 1], [0, 0]]
    assert await page.locator("img.painting").count() == 2
    assert word in "".join(pictures[0].itertext())
    assert not any(picture.findall(f".//{{*}}{tag}") for picture in pictures for tag in ("b", "script"))
    for cover, *sheets in (pdf.pages for pdf in pdfs):
        assert all(shows(cover, words) for words in (title, name, f"the {kind}s"))
        assert all(shows(sheet, one.text) for sheet, one in zip(sheets, told.pages, strict=True))
    assert await page.title() == await page.inner_text("h1") == title
    assert await page.locator(".cast span").all_text_contents() == [name, f"the {kind}s"]
    assert await page.locator(".words p:not(.end)").all_text_contents() == [one.text for one in told.pages]
    assert word in await page.get_attribute("#page-1 .picture", "aria-label")
    assert (await page.locator("b, #x").count(), await page.locator("script").count()) == (0, 1)


def test_three_hundred_pages_pass_the_usual_message_limit(models):
    tale = tale_of(*(f"Page {number} of many." for number in range(limits.PAGES)))
    for page in tale.pages:  # weight that costs nothing to draw
        page.plan.beat = "x" * 15_000
    Image.new("RGB", (1024, 768)).save(jpeg := BytesIO(), "JPEG")
    request = RenderBookRequest(tale=tale, paintings=[jpeg.getvalue()] * limits.PAGES)
    assert request.ByteSize() > limits.REQUEST_BYTES
    render = RenderServiceStub(models["render"].channel)
    pieces = list(render.RenderBook(request, timeout=PATIENCE))
    assert {piece.media_type for piece in pieces} == {"application/pdf"}
    assert len(pieces) > 1
    sheets = PdfReader(BytesIO(b"".join(piece.data for piece in pieces))).pages
    assert len(sheets) == limits.PAGES + 1
    assert shows(sheets[-1], "Page 299 of many.")
    with refused("INVALID_ARGUMENT", "no BookFormat"):
        list(render.RenderBook(RenderBookRequest(tale=tale_of("Hi."), format=9)))


async def test_a_book_holds_up_no_picture_and_stops_when_its_caller_leaves(monkeypatch):
    binders, start = asyncio.Queue(), asyncio.create_subprocess_exec

    async def start_and_freeze(*command, **options):
        binder = await start(*command, **options)
        binder.send_signal(signal.SIGSTOP)
        binders.put_nowait(binder)
        return binder

    monkeypatch.setattr(asyncio, "create_subprocess_exec", start_and_freeze)
    render, tale = RenderService(Scheduler()), tale_of("Hi.")
    book = asyncio.ensure_future(anext(render.render_book(RenderBookRequest(tale=tale))))
    binder = await binders.get()
    assert (await render.render_svg(RenderSvgRequest(page=tale.pages[0]))).svg.startswith("<svg")
    book.cancel()
    await asyncio.wait([book])
    assert binder.returncode == -signal.SIGKILL
