"""A page as SVG: a backdrop from its setting, and its doodles from back to front."""

from xml.etree.ElementTree import Element, SubElement, tostring

from taletorium.render.backdrop import HEIGHT, WIDTH, draw_backdrop, draw_shadows, is_painted, shown_setting
from taletorium.render.colorist.stated import in_stated_color
from taletorium.render.description import describe
from taletorium.render.doodles import draw_doodle
from taletorium.v1.page_pb2 import Box, Node, Page

PORTRAIT_SIDE, PORTRAIT_MARGIN = 300, 10


def page_svg(page: Page) -> str:
    """The tree is built by ElementTree, so a user's words can only ever be text."""
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img")
    SubElement(svg, "title").text = f"Page {page.number}"
    SubElement(svg, "desc").text = describe(page)
    draw_backdrop(svg, shown_setting(page))
    draw_shadows(svg, page)
    for node in page.nodes:
        draw_doodle(svg, in_stated_color(node), without_patch=is_painted(node, page.setting))
    return tostring(svg, encoding="unicode") + "\n"


def portrait_svg(node: Node) -> str:
    width, height = PORTRAIT_SIDE * min(node.aspect, 1), PORTRAIT_SIDE / max(node.aspect, 1)
    left, top = (PORTRAIT_SIDE - width) / 2, (PORTRAIT_SIDE - height) / 2
    framed = Node(box=Box(x0=left / WIDTH, y0=top / HEIGHT, x1=(left + width) / WIDTH, y1=(top + height) / HEIGHT))
    framed.MergeFrom(node)
    corner, side = -PORTRAIT_MARGIN, PORTRAIT_SIDE + 2 * PORTRAIT_MARGIN
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"{corner} {corner} {side} {side}", role="img")
    draw_doodle(svg, in_stated_color(framed))
    return tostring(svg, encoding="unicode") + "\n"
