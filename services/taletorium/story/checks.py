"""What a model's sentence must pass before anyone hears it. The screen is the last check, and is not here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from taletorium.story.words import content_words, mentions, stem, tokens

LONGEST_SENTENCE = 45
REPEAT_LENGTH = 5
MARKUP = re.compile(r"[<>{}\[\]|#_\\`]|(?<![Hh]er)\*|^\w+:")


def faults(sentence: str, told: str, names: str, absent: Sequence[str]) -> Iterator[str]:
    """Yields each check that the sentence fails. It must not repeat `told`, nor bring a name that `names` lacks."""
    words, known = tokens(sentence), {*tokens(names), "i"}
    if not re.search(r'[.!?]"?$', sentence) or sentence.count('"') % 2 or not words:
        yield "unfinished"
    if len(words) > LONGEST_SENTENCE:
        yield "long"
    if any(mark[0] not in names for mark in MARKUP.finditer(sentence)):
        yield "markup"
    if any(name.lower() not in known for name in re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", sentence)):
        yield "stranger"
    if any(mentions(sentence, word) for word in absent):
        yield "gone"
    runs = _runs(words)
    if len(set(runs)) < len(runs) or set(runs) & set(_runs(tokens(told))):
        yield "repeat"


def echoes(sentence: str) -> bool:
    """ "She had a house in the house" is how a small model runs out of ideas. "Splish, splish" is not."""
    bare = re.sub(r"\b(\w+)(?:(?:,| and| or)? \1\b)+", r"\1", sentence.lower())
    return any(times > 1 for times in Counter(map(stem, content_words(bare))).values())


def _runs(words: list[str]) -> list[tuple[str, ...]]:
    return [tuple(words[start : start + REPEAT_LENGTH]) for start in range(len(words) - REPEAT_LENGTH + 1)]
