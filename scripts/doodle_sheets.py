"""Makes the contact sheets of docs/doodles.md, from a suite run in this process: `python scripts/doodle_sheets.py`."""

import asyncio
import io
from pathlib import Path

import resvg_py
from PIL import Image, ImageDraw, ImageFont

from taletorium.cli.connection import connect
from taletorium.client import AsyncClient
from taletorium.render.svg import portrait_svg
from taletorium.shared.seeds import derive_seed
from taletorium.v1.page_pb2 import Node

PICTURES = Path(__file__).parent.parent / "docs/pictures"
PAPER, INK, LABEL = "#fffdf7", "#3b3236", 22
# Among the commonest things of the plot library.
THINGS = """door tree rock cloud hole sun moon window pond table hat hill garden cake wall mountain river bed gate cave
    castle boat island wand spoon house star ball cup bucket pillow egg boot shell leaf plate button lamp basket rope
    bell candle bowl sock blanket crown pot feather barn chair wheel flower present broom balloon key apple bridge nest
    rocket""".split()
FEELINGS = ("happy", "sad", "worried", "scared", "angry", "surprised", "sleepy")


async def drawn(client: AsyncClient, text: str, kind: str) -> Node:
    """The node of this kind on a tale's first page."""
    tale = await client.create_tale("Doodles", seed=derive_seed(kind), unscreened=True)
    page = await tale.next_page(text=text, unscreened=True)
    return next(node for node in page.nodes if node.kind == kind)


def save_sheet(path: Path, cells: list[tuple[str, str]], columns: int, side: int) -> None:
    """Each cell is a label and an SVG."""
    sheet = Image.new("RGB", (columns * side, -(-len(cells) // columns) * (side + LABEL)), PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for number, (label, svg) in enumerate(cells):
        left, top = number % columns * side, number // columns * (side + LABEL)
        picture = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg, width=side - 12))))
        sheet.paste(picture, (left + 6, top + 8), picture)
        pen.text((left + side / 2, top + side + 6), label, INK, font, anchor="mm")
    sheet.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)


def portrait(node: Node) -> str:
    node.ClearField("box")
    node.flipped = False
    return portrait_svg(node)


async def main() -> None:
    async with connect(None, "", ["graph", "mapping", "layout", "sketch", "render"]) as client:
        listed = await client.list_characters()
        things = [(kind, portrait(await drawn(client, f"A girl saw the {kind}.", kind))) for kind in THINGS]
        moods = [(mood, portrait(await drawn(client, f"A bear was {mood}.", "bear"))) for mood in FEELINGS]
    save_sheet(PICTURES / "characters.png", [(one.kind, one.portrait_svg) for one in listed], 8, 160)
    save_sheet(PICTURES / "things.png", things, 12, 106)
    save_sheet(PICTURES / "moods.png", moods, 7, 150)


if __name__ == "__main__":
    asyncio.run(main())
