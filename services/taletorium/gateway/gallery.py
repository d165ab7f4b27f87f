"""The characters on offer, with their portraits, and the choice of one for a child."""

from random import Random

from taletorium.gateway.models import Models
from taletorium.shared.colors import COLORS
from taletorium.shared.roster import CUES, ROSTER
from taletorium.shared.seeds import derive_seed
from taletorium.v1.mapping_pb2 import Noun
from taletorium.v1.page_pb2 import Node
from taletorium.v1.sketch_pb2 import DoodleOrder
from taletorium.v1.tale_pb2 import Character, SuggestCharacterResponse


class Gallery:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._characters: dict[str, Character] = {}

    async def characters(self) -> dict[str, Character]:
        """By kind. The portraits are drawn once, from fixed seeds, so every gateway shows the same."""
        self._characters = self._characters or await self._draw()
        return self._characters

    async def suggest(self, photo: bytes, seed: int) -> SuggestCharacterResponse:
        cue = CUES.get(await self._models.spot_cue(photo)) if photo else None
        kind = Random(seed).choice(cue.kinds if cue else list(ROSTER))
        return SuggestCharacterResponse(character=(await self.characters())[kind], reason=cue.reason if cue else "")

    async def _draw(self) -> dict[str, Character]:
        mapped = await self._models.map_words([Noun(kind=kind, is_character=True) for kind in ROSTER])
        orders = [
            DoodleOrder(kind=kind, category=noun.category, seed=derive_seed(0, "portrait", kind))
            for kind, noun in zip(ROSTER, mapped.nouns, strict=True)
        ]
        characters = {}
        for order, doodle in zip(orders, await self._models.draw_doodles(orders), strict=True):
            kind, listing = order.kind, ROSTER[order.kind]
            node = Node(name=kind, kind=kind, category=order.category, strokes=doodle.strokes, aspect=doodle.aspect)
            node.color, node.color_hex, node.weight = listing.color, COLORS[listing.color], 1
            svg = await self._models.render_portrait(node)
            characters[kind] = Character(kind=kind, trait=listing.trait, portrait=node, portrait_svg=svg)
        return characters
