"""How doodles of land and water fit into a setting that has land and water of its own."""

from taletorium.render.backdrop import bears, is_painted
from taletorium.render.colorist.stated import in_stated_color
from taletorium.render.doodles import strokes_of
from taletorium.render.setting.labels import PAINTED_AS
from taletorium.shared.catalogue import built_as
from taletorium.v1.page_pb2 import Box, Node, Page

# The places whose settings show each of these doodles already.
SHOWN_AT = {
    "barn": ("farm",),
    "castle": ("castle",),
    "forest": ("forest", "jungle"),
    "garden": ("garden",),
    "hill": ("hill",),
    "moon": ("moon",),
    "mountain": ("mountain", "valley"),
    "pond": ("lake", "pond"),
    "river": ("river",),
}
LANDS = {"hill": "hill", "ocean": "water", "pond": "water", "river": "water"}
RUNNING = ("path", "river")
PAST_THE_EDGE = 0.08


def as_painted_at(place: str, page: Page) -> Page:
    """The doodles must fit the place that is really behind them, which may not be the one that the page names."""
    painted = Page()
    painted.CopyFrom(page)
    if PAINTED_AS.get(page.setting.place, page.setting.place) != place:
        painted.setting.place = place
    return painted


def as_shown(node: Node, page: Page) -> Node | None:
    """No forest stands in a forest, unless someone is on it, it has a name or a colour, or a child drew it."""
    is_needed = _is_particular(node) or any(bears(node.box, other.box) for other in page.nodes)
    if page.setting.place in SHOWN_AT.get(_built_as(node), ()) and not is_needed:
        return None
    shown = Node()
    shown.CopyFrom(in_stated_color(node))
    if is_painted(node, page.setting):
        shown.ClearField("strokes")
        shown.strokes.extend(strokes_of(node, without_patch=True))
    if _built_as(node) in RUNNING and _can_run_on(node.box, page):
        shown.box.x0, shown.box.x1 = -PAST_THE_EDGE, 1 + PAST_THE_EDGE
    return shown if shown.strokes else None


def land_of(node: Node) -> str:
    """Which of "hill" and "water" it is, if it is only part of the land."""
    return "" if _is_particular(node) else LANDS.get(_built_as(node), "")


def _is_particular(node: Node) -> bool:
    return node.name != node.kind or bool(node.stated_color_hex)


def _can_run_on(box: Box, page: Page) -> bool:
    """A river runs from edge to edge, unless that would put someone in it."""
    level = (node.box for node in page.nodes if box.y0 < node.box.y1 < box.y1)
    return box.x1 - box.x0 > box.y1 - box.y0 and all(box.x0 < (other.x0 + other.x1) / 2 < box.x1 for other in level)


def _built_as(node: Node) -> str:
    return "" if node.drawn_by_child else built_as(node.drawn_as or node.kind, node.category) or node.category
