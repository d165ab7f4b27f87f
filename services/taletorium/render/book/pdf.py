"""A book as PDF, set by Typst from `book.typ`."""

import json
import unicodedata
from dataclasses import asdict, replace
from pathlib import Path

import typst
from fontTools.ttLib import TTFont

from taletorium.render.backdrop import HEIGHT, WIDTH
from taletorium.render.book.contents import Contents, Picture

FOLDER = Path(__file__).parent
MOST_NAMED_CHARACTERS = 8


def pdf_book(contents: Contents, is_for_coloring: bool = False) -> bytes:
    """The words reach the template as JSON strings, so none of them is ever read as markup."""
    fonts = typst.Fonts(include_embedded_fonts=False, font_paths=[FOLDER / "fonts"])
    contents = replace(contents, pages=[*map(_painted, contents.pages)])
    book = asdict(contents) | {"is_for_coloring": is_for_coloring, "note": _note(_unprintable(contents, fonts))}
    return typst.compile(FOLDER / "book.typ", font_paths=fonts, sys_inputs={"book": json.dumps(book)})


def _painted(picture: Picture) -> Picture:
    """Inside an SVG, a JPEG file is passed on as it is. Typst would keep every pixel of a bare one in memory."""
    if not picture.painting:
        return picture
    image = f'<image width="{WIDTH}" height="{HEIGHT}" href="{picture.painting}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{image}</svg>'
    return replace(picture, svg=svg, painting="")


def _unprintable(contents: Contents, fonts: typst.Fonts) -> list[int]:
    """The code points that neither the shipped fonts nor the machine's own have."""
    text = contents.title + "".join(picture.text for picture in contents.cast + contents.pages)
    missing = {ord(character) for character in text if _needs_a_glyph(character)}
    for font in sorted(fonts.fonts(), key=lambda font: font.family != "Andika"):
        if missing and font.path:
            with TTFont(font.path, fontNumber=font.index, lazy=True) as face:
                missing -= set(face.getBestCmap() or ())
    return sorted(missing)


def _needs_a_glyph(character: str) -> bool:
    is_invisible = unicodedata.category(character) == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, "")
    return not (character.isspace() or is_invisible)


def _note(missing: list[int]) -> str:
    if not missing:
        return ""
    named = ", ".join(f"U+{point:04X}" for point in missing[:MOST_NAMED_CHARACTERS])
    more = f" and {len(missing) - MOST_NAMED_CHARACTERS:,} more" if missing[MOST_NAMED_CHARACTERS:] else ""
    return f"Characters that no font here has are printed as boxes ({named}{more}). The HTML book keeps them."
