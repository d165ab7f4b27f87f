"""Paints each doodle once."""

import numpy as np
import shapely

from taletorium.render.colorist.palette import PAINTS, as_paint
from taletorium.render.colorist.regions import find_regions
from taletorium.render.colorist.sprite import Patch, Sprite, cell_size, sprite_of, true_lines
from taletorium.render.doodles import INK, OPEN_BELOW
from taletorium.v1.page_pb2 import Node


class Colorist:
    def sprite(self, node: Node) -> Sprite:
        main = as_paint(node.color_hex) if node.color_hex not in ("", INK) else PAINTS["cream"]
        if not node.drawn_by_child and any(stroke.color_hex for stroke in node.strokes):
            rings = [(np.column_stack([s.x, s.y]), s.color_hex) for s in node.strokes if not s.feature]
            closed = [(shapely.Polygon(r), pen) for r, pen in rings if len(r) > 3 and (r[0] == r[-1]).all()]
            parts = [(shapely.make_valid(a, method="structure", keep_collapsed=False), pen) for a, pen in closed]
            return sprite_of([Patch(area, as_paint(pen) if pen else main) for area, pen in parts if area.area])
        regions = find_regions(true_lines(node), node.category in OPEN_BELOW)
        area = shapely.transform(shapely.union_all([region.area for region in regions]), lambda p: p / cell_size(node))
        return sprite_of([Patch(area.buffer(0), main)] if regions else [])
