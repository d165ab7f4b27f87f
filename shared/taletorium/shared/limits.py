"""How much input is taken. Anything past these is refused before a model sees it."""

from taletorium.shared.errors import Refusal

TITLE_CHARACTERS = 200
NAME_CHARACTERS = 60
WISH_CHARACTERS = 300
PAGE_CHARACTERS = 2_000
REQUEST_ID_CHARACTERS = 128
CAST_MEMBERS = 12
PAGES = 300
STROKES = 500
POINTS = 20_000
DOODLES_ON_A_PAGE = 30
MOVES_ON_A_PAGE = 1_000
MOVE_BYTES_ON_A_PAGE = 16 * 2**20
TOKENS = 500
SKETCHES = 64
TITLES = 20
PHOTO_PIXELS = 25_000_000
REQUEST_BYTES = 4 * 2**20
JSON_VALUES = 100_000
BOOK_BYTES = 64 * 2**20
JPEG_BYTES = 200_000
PAINTED_BOOK_BYTES = BOOK_BYTES + PAGES * JPEG_BYTES


def check_limit(field: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise Refusal(f"{field} has {count:,} {unit}; the limit is {limit:,}")
