"""Checks and tidies a request's fields, before anything is stored or any model runs."""

import re
import unicodedata
from collections.abc import Sequence

from taletorium.shared import limits
from taletorium.shared.errors import Refusal
from taletorium.v1.page_pb2 import Box, CastMember
from taletorium.v1.tale_pb2 import CreateTaleRequest, Tale

DEFAULT_PAGE_COUNT = 6
SMALLEST_SIDE = 0.005
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


def checked_text(field: str, text: str, limit: int) -> str:
    limits.check_limit(field, len(text), limit, "characters")
    if found := UNPRINTABLE.search(text):
        raise Refusal(f"{field} has a control character (U+{ord(found[0]):04X})")
    if text and not text.strip():
        raise Refusal(f"{field} is empty but for spaces")
    return text.strip()


def checked_line(field: str, text: str, limit: int) -> str:
    return unicodedata.normalize("NFC", " ".join(checked_text(field, text, limit).split()))


def checked_noun(field: str, text: str) -> str:
    noun = re.sub(r"^(?:an?|the|my) ", "", checked_line(field, text, limits.NAME_CHARACTERS).lower())
    if not noun:
        raise Refusal(f"{field} is empty")
    if not any(character.isalpha() for character in noun):
        raise Refusal(f"{field} has no letters")
    return noun


def checked_count(field: str, count: int, limit: int) -> int:
    if not 0 <= count <= limit:
        raise Refusal(f"{field} is {count:,}; it must be from 0 to {limit:,}")
    return count


def checked_box(box: Box) -> Box:
    sides = (box.x0, box.x1), (box.y0, box.y1)
    if not all(low >= 0 and low + SMALLEST_SIDE <= high <= 1 for low, high in sides):  # NaN fails this too
        raise Refusal(f"box must lie within 0 to 1, with x1 at least {SMALLEST_SIDE} past x0, and y1 past y0")
    return box


def new_tale(request: CreateTaleRequest) -> Tale:
    title = checked_line("title", request.title, limits.TITLE_CHARACTERS)
    if not title:
        raise Refusal("title is empty")
    cast = checked_cast(request.cast)
    page_count = checked_count("page_count", request.page_count, limits.PAGES) or DEFAULT_PAGE_COUNT
    return Tale(title=title, cast=cast, page_count=page_count)


def checked_cast(members: Sequence[CastMember]) -> list[CastMember]:
    limits.check_limit("cast", len(members), limits.CAST_MEMBERS, "members")
    cast = [_checked_member(f"cast member {number}", member) for number, member in enumerate(members, 1)]
    names = [member.name for member in cast if member.name]
    if len(set(names)) < len(names):
        raise Refusal("two of the cast have the same name")
    return cast


def typed_fields(cast: Sequence[CastMember]) -> dict[str, str]:
    """What a cast gives the screen to read, under the field's name for a refusal."""
    return {
        f"cast member {number}": " ".join(filter(None, [member.name, member.trait, member.kind]))
        for number, member in enumerate(cast, 1)
    }


def _checked_member(field: str, member: CastMember) -> CastMember:
    if member.pronoun not in ("", "he", "she"):
        raise Refusal(f'the pronoun of {field} must be "he", "she" or empty')
    name = checked_line(f"the name of {field}", member.name, limits.NAME_CHARACTERS)
    kind = checked_noun(f"the kind of {field}", member.kind)
    trait = checked_line(f"the trait of {field}", member.trait, limits.NAME_CHARACTERS).lower()
    return CastMember(kind=kind, name=name[:1].upper() + name[1:], pronoun=member.pronoun, trait=trait)
