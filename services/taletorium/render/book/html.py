"""A book as one HTML file, which draws each picture again as it is reached."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from taletorium.render.book.contents import Contents

FOLDER = Path(__file__).parent


def html_book(contents: Contents) -> bytes:
    templates = Environment(loader=FileSystemLoader(FOLDER), autoescape=True, undefined=StrictUndefined)
    script = (FOLDER / "replay.js").read_text(encoding="utf-8")
    page = templates.get_template("book.html").render(
        book=contents,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        font=b64encode((FOLDER / "fonts/Andika-Regular.woff2").read_bytes()).decode(),
    )
    return page.encode()
