"""A painting as a file."""

from io import BytesIO

from PIL.Image import Image

from taletorium.shared import limits

JPEG_QUALITIES = (86, 72, 50, 25, 8)


def as_png(picture: Image) -> bytes:
    """The paper's grain does not compress, however long one tries."""
    return _saved(picture, "PNG", compress_level=1)


def as_jpeg(picture: Image) -> bytes:
    """The best that is small enough for the longest book. Colour is kept for every pixel, or thin lines would bleed."""
    files = (_saved(picture, "JPEG", quality=quality, subsampling=0) for quality in JPEG_QUALITIES)
    return next(file for file in files if len(file) <= limits.JPEG_BYTES)


def _saved(picture: Image, kind: str, **options: int) -> bytes:
    picture.save(file := BytesIO(), kind, **options)
    return file.getvalue()
