"""Reads a `RenderBookRequest` on standard input, and writes its book to standard output."""

import os
import sys
import traceback

from taletorium.render.book.coloring import uncolored
from taletorium.render.book.contents import contents_of
from taletorium.render.book.html import html_book
from taletorium.render.book.pdf import pdf_book
from taletorium.v1.render_pb2 import RenderBookRequest
from taletorium.v1.tale_pb2 import BOOK_FORMAT_COLORING_PDF, BOOK_FORMAT_HTML

NICENESS = 5


def bind(request: RenderBookRequest) -> bytes:
    contents = contents_of(request.tale, request.paintings)
    if request.format == BOOK_FORMAT_HTML:
        return html_book(contents)
    if request.format == BOOK_FORMAT_COLORING_PDF:
        return pdf_book(uncolored(contents), is_for_coloring=True)
    return pdf_book(contents)


if __name__ == "__main__":
    # The frames without the message, which could hold a child's words.
    sys.excepthook = lambda kind, _, frames: print(kind.__name__, *traceback.format_tb(frames), file=sys.stderr)
    os.nice(NICENESS)
    sys.stdout.buffer.write(bind(RenderBookRequest.FromString(sys.stdin.buffer.read())))
