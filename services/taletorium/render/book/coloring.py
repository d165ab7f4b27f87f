"""Takes the colour out of a book's pictures."""

from dataclasses import replace
from xml.etree.ElementTree import Element, fromstring, tostring

from taletorium.render.book.contents import Contents, Picture

INK, PAPER = "#2b2b2b", "#ffffff"


def uncolored(contents: Contents) -> Contents:
    return replace(contents, cast=[*map(_bare, contents.cast)], pages=[*map(_bare, contents.pages)])


def _bare(picture: Picture) -> Picture:
    """Washes turn white and are not dropped, so that each doodle still hides what is behind it."""
    if not picture.svg:
        return picture
    svg = fromstring(picture.svg)
    svg[:] = svg.findall("*[@data-node]")
    for element in svg.iter():
        _repaint(element, "stroke", INK)
        _repaint(element, "fill", INK if element.tag.endswith("}text") else PAPER)
    return replace(picture, svg=tostring(svg, encoding="unicode"), painting="")


def _repaint(element: Element, attribute: str, color: str) -> None:
    if element.get(attribute, "none") != "none":
        element.set(attribute, color)
