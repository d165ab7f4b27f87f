"""Properties of the page's modules, run in Chromium."""

import json
import struct

import pytest
from child import Child
from hypothesis import given
from hypothesis import strategies as st

from taletorium.gateway.validation import checked_box
from taletorium.v1.page_pb2 import Box

POINTS = st.lists(st.tuples(st.integers(0, 1024), st.integers(0, 768)), min_size=1, max_size=6)
READ_STREAM = """async ([bytes, size]) => {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += size) pieces.push(Uint8Array.from(bytes.slice(at, at + size)));
  window.fetch = async () => new Response(new ReadableStream({
    start(stream) { pieces.forEach((piece) => stream.enqueue(piece)); stream.close(); },
  }));
  const { stream } = await import("./js/api/connect.js");
  const read = [];
  try { for await (const message of stream("WatchTale", {}, {})) read.push(message.text); }
  catch (error) { return [read, error.code]; }
  return [read, null];
}"""


@pytest.fixture(scope="module")
def page(browser, gateway):
    page = Child(browser).page
    page.goto(gateway.url)
    return page


def envelope(flags, message):
    body = json.dumps(message, ensure_ascii=False).encode()
    return struct.pack(">BI", flags, len(body)) + body


@given(texts=st.lists(st.text(), max_size=4), size=st.integers(1, 40), lost=st.integers(0, 30))
def test_a_stream_reads_the_same_however_it_is_cut_and_a_short_one_is_broken(page, texts, size, lost):
    whole = b"".join(envelope(0, {"text": text}) for text in texts) + envelope(2, {})
    read, code = page.evaluate(READ_STREAM, [list(whole[: max(0, len(whole) - lost)]), size])
    assert code == ("unavailable" if lost else None)
    assert read == (texts[: len(read)] if lost else texts)


@given(points=POINTS, right=st.floats(-3, 3), down=st.floats(-3, 3))
def test_any_drawing_dragged_anywhere_has_a_box_that_the_gateway_takes(page, points, right, down):
    drag = """async ([x, y, right, down]) => {
      const { boundsOf, shifted } = await import("./js/stage/geometry.js");
      return [boundsOf([{ x, y }]), shifted(boundsOf([{ x, y }]), right, down)];
    }"""
    drawn, dragged = (
        checked_box(Box(**box)) for box in page.evaluate(drag, [*map(list, zip(*points, strict=True)), right, down])
    )
    assert dragged.x1 - dragged.x0 == pytest.approx(drawn.x1 - drawn.x0)
    assert dragged.y1 - dragged.y0 == pytest.approx(drawn.y1 - drawn.y0)


def test_a_guess_is_spoken_with_the_article_that_it_takes(page):
    spoken = ["a bus", "a rhinoceros", "an owl", "a unicorn", "an hourglass", "scissors", "grass", "The Mona Lisa"]
    nouns = [words.removeprefix("a ").removeprefix("an ") for words in spoken]
    speak = "async (nouns) => nouns.map((await import('./js/ui/wording.js')).withArticle)"
    assert page.evaluate(speak, nouns) == spoken


@pytest.mark.parametrize("kind", ["Picture", "Painting"])
def test_a_tab_that_still_shows_a_deleted_tale_keeps_none_of_its_pictures(page, kind):
    kept = """async (kind) => {
      const storage = await import("./js/tale/storage.js");
      const save = () => storage[`save${kind}`]({ taleId: "a", number: 1 });
      const isKept = async () => Boolean(await storage[`load${kind}`]("a", 1));
      await storage.saveTale({ id: "a" });
      await save();
      const before = await isKept();
      await storage.forgetTale("a");
      const after = await isKept();
      await save();
      return [before, after, await isKept()];
    }"""
    assert page.evaluate(kept, kind) == [True, False, False]
