"""Finds a playful cue in a child's photo, by CLIP. The photo is only ever in memory."""

from functools import cached_property
from io import BytesIO

from PIL import Image, ImageOps
from torch import Tensor

from taletorium.shared import limits
from taletorium.shared.clip import ClipEncoder, ClipImageEncoder
from taletorium.shared.errors import Refusal
from taletorium.shared.roster import CUES, OTHERWISE

FORMATS = ("JPEG", "PNG", "WEBP")
SIDE = 448
CLIP_SCALE = 100
LEAST_CHANCE = 0.75


class CueSpotter:
    def __init__(self, clip: ClipEncoder) -> None:
        self._clip = clip

    def spot(self, photo: bytes) -> str:
        """The name of the plainest cue, or "" if none is plain."""
        image = _decoded(photo)
        vector = ClipImageEncoder().encode(image)
        chances: dict[str, float] = {}
        for names, prompts in self._groups:
            chances |= dict(zip(names, (CLIP_SCALE * prompts @ vector).softmax(0).tolist(), strict=False))
        best = max(chances, key=chances.__getitem__)
        return best if chances[best] >= LEAST_CHANCE else ""

    @cached_property
    def _groups(self) -> list[tuple[list[str], Tensor]]:
        """For each group, its cues' names, and their prompts followed by their rivals'."""
        groups = []
        for group, rivals in OTHERWISE.items():
            seen = {name: cue.seen for name, cue in CUES.items() if cue.group == group}
            prompts = [f"a photo of a person {words}" for words in (*seen.values(), *rivals)]
            groups.append((list(seen), self._clip.encode([*prompts, "a photo with nobody in it"])))
        return groups


def _decoded(photo: bytes) -> Image.Image:
    try:
        image = Image.open(BytesIO(photo), formats=FORMATS)
        limits.check_limit("photo", image.width * image.height, limits.PHOTO_PIXELS, "pixels")
        image.thumbnail((SIDE, SIDE))
        return ImageOps.pad(ImageOps.exif_transpose(image).convert("RGB"), (SIDE, SIDE), color="grey")
    except Image.DecompressionBombError as error:
        raise Refusal(f"photo has more than {limits.PHOTO_PIXELS:,} pixels, which is the limit") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal("photo is not a whole JPEG, PNG or WebP picture") from error
