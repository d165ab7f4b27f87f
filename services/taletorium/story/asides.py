"""What a page says of the children's moves. Code words what it can, and leaves the rest to the model as tasks."""

import gzip
import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from taletorium.story.memory import Placing
from taletorium.story.plots import Character
from taletorium.story.stand_ins import Stage, with_stand_ins
from taletorium.story.words import capitalized, listed, mentions, with_article

CAMEOS_FILE = Path(__file__).parent / "data/cameos.jsonl.gz"
LINES = tomllib.loads((Path(__file__).parent / "data/lines.toml").read_text(encoding="utf-8"))
MOST_CAMEOS = 3
MOST_PLACINGS = 2
DEEDS = ("wear", "hold", "ride")


@dataclass(frozen=True)
class Task:
    """A sentence or two for the model to write."""

    wish: str
    """With stand-ins for the cast. A drawing that has no cameo is asked for as a wish."""
    stage: Stage
    plain: str
    """The last resort."""
    drawn: str = ""


Passage = str | Task


@cache
def cameos() -> dict[str, dict[str, str]]:
    """For each thing, what it does under each goal, in "any" plot, at the "party", and when it comes "again"."""
    with gzip.open(CAMEOS_FILE, "rt", encoding="utf-8") as lines:
        return {row.pop("word"): row for row in map(json.loads, lines)}


class Asides:
    def __init__(self, cast: Sequence[Character], absent: Sequence[str], random: Random) -> None:
        self._cast, self._absent, self._random = cast, absent, random

    def line(self, name: str, x: str = "", second: Character | None = None, chorus: Sequence[Character] = ()) -> str:
        return self._stage(x, second, chorus).fill(self._random.choice(LINES[name]))

    def introduction(self, name: str, second: Character | None = None, chorus: Sequence[Character] = ()) -> str:
        stage = self._stage("", second, chorus)
        stage.unmet, stage.strangers = {*stage.players["Zoe"], *chorus}, frozenset(stage.players["Zoe"])
        return stage.fill(self._random.choice(LINES[name]))

    def drawings(self, kinds: Sequence[str], occasion: str, told: str, sought: str) -> Iterator[Passage]:
        """`told` is the plot so far, and `sought` what is still to come, whose things cannot simply turn up."""
        for kind in kinds[:MOST_CAMEOS]:
            is_cast = any(member.kind == kind for member in self._cast)
            if mentions(sought, kind) and not is_cast:
                yield self.line("on_his_mind", f"the {kind}" if mentions(told, kind) else with_article(kind))
            else:
                yield from self._drawing(kind, occasion, is_another=is_cast or mentions(told, kind))
        if kinds[MOST_CAMEOS:]:
            yield self.line("many", listed(map(with_article, kinds[MOST_CAMEOS:])))

    def again(self, kind: str) -> str:
        return self._cameo(kind, "again") or self.line("again", kind)

    def wish(self, wish: str, is_last: bool) -> list[Passage]:
        """Told as a spell, a wish makes sense whatever the plot was doing."""
        asked, second = with_stand_ins(wish, self._cast)
        quoted = capitalized(wish.replace('"', "'").rstrip(".!? "))
        plain = self.line("silent_wish") if self._names_the_absent(wish) else self.line("plain_wish", quoted)
        task = Task(asked, self._stage(second=second), plain)
        if is_last:
            return [self.line("before_a_last_wish"), task]
        return [self.line("before_a_wish"), task, self.line("after_a_wish")]

    def placings(self, placed: Sequence[Placing], drawn: Sequence[str]) -> Iterator[str]:
        def called(word: str) -> str:
            known = (member.called for member in self._cast if member.word == word)
            return next(known, with_article(word) if word in drawn else f"the {word}" if word.islower() else word)

        def is_meant(placing: Placing) -> bool:
            """Where two things overlap, it is most often by accident. Only someone can wear, hold or ride."""
            ends = [placing.subject] if placing.relation in DEEDS else [placing.subject, placing.object]
            return placing.relation in LINES["placed"] and any(member.word in ends for member in self._cast)

        for placing in list(filter(is_meant, placed))[-MOST_PLACINGS:]:
            slots = {"x": called(placing.subject), "y": called(placing.object)}
            yield Stage({}, slots).fill(LINES["placed"][placing.relation])

    def _drawing(self, kind: str, occasion: str, is_another: bool) -> list[Passage]:
        if cameo := self._cameo(kind, occasion) or self._cameo(kind, "any"):
            article = rf"\b([Aa])n?(?= (?:[\w,-]+ ){{0,3}}{re.escape(kind)}\b)(?! (?:\w+ )*(?:of|with|and|a|an|the) )"
            return [re.sub(article, r"\1nother", cameo, count=1) if is_another else cameo]
        thing = with_article(re.sub(r"[\[\]{}*]", "", kind))
        task = Task(f"add {thing}", self._stage(), self.line("plain_drawing", with_article(kind)), kind)
        return [self.line("before_a_drawing"), task]

    def _cameo(self, kind: str, occasion: str) -> str:
        text = self._stage().fill(cameos().get(kind, {}).get(occasion, ""))
        return "" if self._names_the_absent(text) else text

    def _names_the_absent(self, text: str) -> bool:
        return any(mentions(text, word) for word in self._absent)

    def _stage(self, x: str = "", second: Character | None = None, chorus: Sequence[Character] = ()) -> Stage:
        return Stage({"Max": self._cast[:1], "Zoe": [second] if second else [], "Kit": chorus}, {"x": x})
