"""Finds the plot that best suits a title and a cast."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file

from taletorium.shared.encoders import sentence_encoder
from taletorium.story.casting import Role, cast_plot
from taletorium.story.plots import Character, Plot, load_plots
from taletorium.story.screen import is_fit
from taletorium.story.words import tokens

INDEX_FILE = Path(__file__).parent / "weights/plot_index.safetensors"
SHORTLIST = 150

# Weighed against the cosine between the title and a plot.
MISFIT = 0.022
DETOUR = 0.008
TITLE_WORDS = 0.2
VARIETY = 0.03
COMMON_WORD_SHARE = 0.25


class Library:
    def __init__(self) -> None:
        self.plots = load_plots()
        self._vectors = load_file(INDEX_FILE)["plots"].float()
        self._encoder = sentence_encoder()
        self._plots_using = Counter(word for plot in self.plots.values() for word in plot.words)

    def find(
        self, title: str, cast: Sequence[Character], allowed: Callable[[Plot], bool], random: Random
    ) -> tuple[Plot, list[Role]]:
        """With no title, the cast alone decides. Near ties are broken by chance."""
        topic = _topic(title, cast)
        likeness = (self._vectors @ self._encoder.encode([topic])[0]).tolist() if topic else [0.0] * len(self.plots)
        scored = [
            (like + VARIETY * random.random(), plot)
            for like, plot in zip(likeness, self.plots.values(), strict=True)
            if allowed(plot)
        ]
        key_words = self.key_words(title, cast)
        options = []
        for score, plot in sorted(scored, key=lambda entry: -entry[0])[:SHORTLIST]:
            roles, misfit = cast_plot(plot, cast)
            truth = sum(min(plot.uses(word), 3) for word in key_words) / (3 * len(key_words) or 1)
            options.append((score + TITLE_WORDS * truth - MISFIT * misfit - DETOUR * plot.detours, plot, roles))
        options.sort(key=lambda option: -option[0])
        return next((plot, roles) for _, plot, roles in options if is_fit(plot.text))

    def key_words(self, title: str, cast: Sequence[Character]) -> list[str]:
        """The words of a title that say what it is about: not the cast, and not words that most plots use."""
        most = COMMON_WORD_SHARE * len(self.plots)
        words = dict.fromkeys(tokens(_topic(title, cast)))
        return [word for word in words if self._plots_using[word] < most]


def build_index(file: Path) -> None:
    """Encodes each plot's title and gist. Run it again when the library changes."""
    encoder, vectors = sentence_encoder(), []
    plots = list(load_plots().values())
    for start in range(0, len(plots), 64):
        batch = plots[start : start + 64]
        titles = encoder.encode([_topic(plot.title, plot.parts) for plot in batch])
        gists = encoder.encode([_topic(f"{plot.title}. {plot.gist}", plot.parts) for plot in batch])
        vectors.append((titles + gists) / 2)
    save_file({"plots": torch.cat(vectors).half()}, file)


def _topic(text: str, cast: Sequence[Character]) -> str:
    """The text without its characters, since anyone can be recast."""
    for word in (word for member in cast for word in (member.name, member.kind) if word):
        text = re.sub(rf"(?<!\w)(?:the )?{re.escape(word)}(?:'s)?(?!\w)", "", text, flags=re.IGNORECASE)
    return " ".join(text.lower().split()).removeprefix("and ")
