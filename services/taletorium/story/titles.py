"""Makes a title come true in a plot that was written for another."""

from collections.abc import Sequence

from taletorium.shared.encoders import sentence_encoder
from taletorium.shared.lexicon import NounClass, noun_class, singular
from taletorium.story.plots import Plot
from taletorium.story.words import mentions, tokens

PROPS = (NounClass.ARTIFACT, NounClass.FOOD, NounClass.PLANT, NounClass.ANIMAL)
LEAST_LIKENESS = 0.45


def missing_things(key_words: Sequence[str], text: str) -> list[str]:
    """What the title names that could be drawn, and that the text never does."""
    things = [singular(word) for word in key_words if (found := noun_class(word)) and found.is_drawable]
    return [thing for thing in things if not mentions(text, thing)]


def title_swaps(key_words: Sequence[str], plot: Plot) -> list[tuple[str, str]]:
    """Changes the plot's own title thing for the children's, if they are alike enough for the plot to hold."""
    taken = {*map(singular, key_words), *(word for part in plot.parts for word in tokens(part.in_full))}
    props = [word for word in map(singular, tokens(plot.title)) if word not in taken and plot.words[word] > 1]
    pairs = [
        (old, new)
        for new in missing_things(key_words, plot.text)
        for old in props
        if noun_class(old) == noun_class(new) in PROPS
    ]
    if not pairs:
        return []
    olds, news = (sentence_encoder().encode(words) for words in zip(*pairs, strict=True))
    likeness, best = (olds * news).sum(1).max(0)
    return [pairs[int(best)]] if likeness >= LEAST_LIKENESS else []
