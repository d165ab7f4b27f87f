"""Nobody's paint drifts from page to page, as seen in the paintings that the real services give."""

from io import BytesIO

import numpy as np
import shapely
from PIL import Image

from processes import Tale, node_of
from taletorium.render.colorist.colorist import Colorist
from taletorium.render.colorist.palette import nearest_paint
from taletorium.render.doodles import on_canvas
from taletorium.v1.page_pb2 import Box
from taletorium.v1.tale_pb2 import PICTURE_STYLE_PAINTING

SPOTS = np.indices((40, 40)).reshape(2, -1).T * 6.5
TEXTS = ["Pip sat by the bus and the boat.", "Pip looked at the boat and the bus.", "The bus and the boat were by Pip."]


def painted(tale, order):
    """The last page and its pixels, with those kinds standing apart in that order."""
    for place, kind in enumerate(order):
        node = node_of(tale.read().pages[-1], kind)
        tale.MoveCharacter(node_id=node.id, box=Box(x0=0.02 + place / 3, y0=0.55, x1=0.3 + place / 3, y1=0.92))
    page = tale.read().pages[-1]
    png = tale.GetPicture(page_number=page.number, style=PICTURE_STYLE_PAINTING).data
    return page, np.asarray(Image.open(BytesIO(png)).convert("RGB"))


def color_in(area, node, pixels):
    columns, rows = on_canvas(SPOTS[shapely.contains_xy(area, SPOTS)], node).astype(int).T
    return np.median(pixels[rows, columns], axis=0)


def test_a_figure_a_decoded_doodle_and_a_childs_are_painted_alike_on_every_page(gateway):
    tale, kinds, colorist = Tale(gateway, cast=[("Pip", "owl")]), ["owl", "bus", "boat"], Colorist()
    tale.advance(text="It was a sunny day in the meadow. Pip saw a bus.")
    tale.draw_boat()
    pages = []
    for turn, text in enumerate(TEXTS):
        tale.advance(text=text)
        pages.append(painted(tale, np.roll(kinds, turn)))
    for kind in kinds:
        first, *later = (colorist.sprite(node_of(page, kind)) for page, _ in pages)
        assert later == [first] * 2
        plain_parts = [patch.area for patch in first.patches if patch.area.area > first.silhouette.area / 8]
        seen = [[color_in(area, node_of(page, kind), pixels) for area in plain_parts] for page, pixels in pages]
        assert np.ptp(seen, axis=0).max() < 30, kind


def test_a_colour_that_the_text_states_is_the_one_painted(gateway):
    tale, colorist = Tale(gateway, cast=[("Pip", "ghost")]), Colorist()
    tale.advance(text="It was a sunny day. Pip saw a bus.")
    tale.draw_boat()
    tale.advance(text="Pip was green. The bus was blue. The boat was purple.")
    stated = {"ghost": "green", "bus": "blue", "boat": "purple"}
    page, pixels = painted(tale, stated)
    for kind, color in stated.items():
        node = node_of(page, kind)
        body = max((patch.area for patch in colorist.sprite(node).patches), key=shapely.area)
        assert nearest_paint("#" + bytes(color_in(body, node, pixels).astype(np.uint8)).hex()) == color
