"""Finds the plots that best suit a title and a cast."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from taletorium.shared.encoders import sentence_encoder
from taletorium.shared.seeds import derive_seed
from taletorium.story.casting import assign_parts
from taletorium.story.plots import Character, Plot, load_plots
from taletorium.story.slots import SLOT_CLASSES, is_thing
from taletorium.story.titles import Reading, plot_readings, readings
from taletorium.story.words import content_words, stem, tokens

INDEX_FILE = Path(__file__).parent / "weights/plot_index.safetensors"
SHORTLIST = 150

# What each fault costs, beside the cosine between what is left of the two titles.
OWN_CAST = 0.06
"""A plot that was written for a cast of its own may keep a habit of theirs."""
THING_UNTOLD = 0.3
THING_IN_PASSING = 0.12
WORD_UNTOLD = 0.1
SOMEONE_UNTITLED = 0.06
PART_UNTITLED = 0.02
PAGE_TOO_MANY = 0.03
VARIETY = 0.015
"""The scale of the noise by which a seed breaks near ties."""
NEARLY_AS_GOOD, FAR_EVERY = 0.13, 16
"""One seed in so many takes any plot that is nearly as good, so that a seed can be found for one that is unheard."""


@dataclass(frozen=True)
class Choice:
    plot: Plot
    reading: Reading
    part_of: dict[int, int]
    score: float


class Library:
    def __init__(self) -> None:
        self.plots = load_plots()
        self._titles = _titles()
        rests = _rests(self._titles)
        row_of = {rest: row for row, rest in enumerate(rests)}
        self._rows = torch.tensor([row_of[title.rest] for _, title in self._titles])
        ((fingerprint, vectors),) = load_file(INDEX_FILE).items()
        assert fingerprint == _fingerprint(rests), "the plot index is stale: run scripts/add_plots.py"
        self._vectors = vectors.float()
        self._encoder = sentence_encoder()
        self._with_slot = {name: self._those(lambda plot, name=name: name in plot.slot) for name in SLOT_CLASSES}  # type: ignore[misc]
        self._without_slot = self._those(lambda plot: not plot.slot)
        self._with_place = self._those(lambda plot: "{where" in plot.text)
        self._open = self._those(lambda plot: plot.is_open)

    def choices(
        self, title: str, cast: Sequence[Character], pages: int, allowed: Callable[[Plot], bool], seed: int
    ) -> list[Choice]:
        """Each shortlisted plot in its best reading. With no title, any open plot will do, and the seed draws some."""
        found = readings(title, cast)
        vectors = self._encoder.encode([reading.rest for reading in found])
        likeness = (vectors @ self._vectors.T)[:, self._rows] if title else torch.ones(1, len(self._titles))
        scores = likeness - torch.stack([self._costs(reading) for reading in found]) - OWN_CAST * ~self._open
        ties = 1e-4 * torch.rand(len(self._titles), generator=torch.Generator().manual_seed(0 if title else seed))
        best: dict[int, Choice] = {}
        tried = 0
        for flat in (scores + ties).flatten().argsort(descending=True, stable=True).numpy():
            row, column = divmod(int(flat), len(self._titles))
            plot, own_title = self._titles[column]
            if tried == SHORTLIST or scores[row, column] == -math.inf:
                break
            if allowed(plot):
                tried += 1
                choice = _judged(plot, own_title, found[row], float(scores[row, column]), pages)
                if plot.id not in best or choice.score > best[plot.id].score:
                    best[plot.id] = choice
        return list(best.values())

    def _those(self, test: Callable[[Plot], bool]) -> Tensor:
        return torch.tensor([test(plot) for plot, _ in self._titles])

    def _costs(self, reading: Reading) -> Tensor:
        """For each plot's title; infinite where the plot has no room for the reading's filler or place."""
        if reading.filler:
            stretches = [(self._with_slot.get(name), cost) for name, cost in reading.filler.classes.items()]
        else:
            stretches = [(self._without_slot, 0.0)]
        costs = torch.stack([torch.where(fits, cost, math.inf) for fits, cost in stretches if fits is not None])
        return torch.where(self._with_place | (not reading.where), costs.amin(0) + reading.cost, math.inf)


def contenders(choices: Sequence[Choice]) -> list[Choice]:
    best = max(choice.score for choice in choices)
    return [choice for choice in choices if choice.score > best - NEARLY_AS_GOOD]


def ranked(choices: Sequence[Choice], seed: int) -> list[Choice]:
    """The best first, with near ties broken by the seed."""
    far = {choice.plot.id for choice in contenders(choices)} if seed % FAR_EVERY == 0 else set()

    def luck(plot: Plot) -> float:
        noise = -math.log(Random(derive_seed(seed, plot.id)).expovariate(1))
        return 10 + noise if plot.id in far else VARIETY * noise

    return sorted(choices, key=lambda choice: -choice.score - luck(choice.plot))


def _judged(plot: Plot, own_title: Reading, reading: Reading, score: float, pages: int) -> Choice:
    named, parts = reading.titled, own_title.titled
    if len(parts) == 1:  # in "The Goose and the Greedy King", the greedy part is the king's
        named = sorted(named, key=lambda who: who not in reading.described)
    spare = [part for part in range(len(plot.parts)) if part not in parts]
    part_of, misfit = assign_parts(plot, reading.cast, dict(zip(named, [*parts, *spare], strict=False)))
    if own_title.rest != reading.rest and len(named) > len(parts):
        score -= SOMEONE_UNTITLED  # "Afraid of Cats" is not "Afraid of Water" with a cat in it
    score -= misfit + SOMEONE_UNTITLED * len(named[len(parts) :]) + PART_UNTITLED * len(parts[len(named) :])
    promised = {stem(word) for title in plot.titles for word in tokens(title)}
    for word in (word for word in content_words(reading.rest) if stem(word) not in plot.stems):
        if stem(word) in promised:
            score -= WORD_UNTOLD * is_thing(word)
        else:
            score -= THING_UNTOLD if is_thing(word) else WORD_UNTOLD
    score -= THING_IN_PASSING * sum(is_thing(word) and plot.uses(word) == 1 for word in content_words(reading.rest))
    return Choice(plot, reading, part_of, score - PAGE_TOO_MANY * max(0, len(plot.pages) - plot.is_open - pages))


def _titles() -> list[tuple[Plot, Reading]]:
    return [(plot, title) for plot in load_plots().values() if not plot.is_weak for title in plot_readings(plot)]


def _rests(titles: Sequence[tuple[Plot, Reading]]) -> list[str]:
    return sorted({title.rest for _, title in titles})


def _fingerprint(rests: Sequence[str]) -> str:
    return sha256("\n".join(rests).encode()).hexdigest()[:16]


def build_index(file: Path) -> None:
    """Encodes what is left of each title. Run it again when the library, or the reading of a title, changes."""
    rests = _rests(_titles())
    vectors = [sentence_encoder().encode(rests[start : start + 128]) for start in range(0, len(rests), 128)]
    save_file({_fingerprint(rests): torch.cat(vectors).half()}, file)
