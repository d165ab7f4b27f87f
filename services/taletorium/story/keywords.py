"""Plans keywords for each character, by RAKE (Rose and others, 2010) on the page's draft."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby

from taletorium.story.plots import Character
from taletorium.story.words import STOP_WORDS, content_words, mentions, sentences, stem, tokens

KEYWORDS = 4
LONGEST_PHRASE = 3
WISH_WORDS = 5
THREAD = 2.0
"""What a phrase gains for taking up a word of the title or of the last page."""


def rake(text: str, names: Collection[str] = ()) -> dict[str, float]:
    """Each run of words between stop words, names and punctuation, scored by its words' degree over frequency."""
    phrases = [
        tuple(run)[-LONGEST_PHRASE:]
        for clause in re.split(r"[^\w\s'-]", re.sub(r"\w+n't|'\w+", ",", text))
        for is_break, run in groupby(tokens(clause), lambda word: word in STOP_WORDS or word in names)
        if not is_break
    ]
    frequency = Counter(word for phrase in phrases for word in phrase)
    degree = Counter(word for phrase in phrases for word in phrase * len(phrase))
    return {" ".join(phrase): sum(degree[word] / frequency[word] for word in phrase) for phrase in phrases}


def keywords_for(cast: Sequence[Character], draft: str, threads: str) -> list[list[str]]:
    """A sentence belongs to those whom it names, or else to the last who were named."""
    names = {word for member in cast for word in tokens(member.in_full)}
    scores, taken_up = rake(draft, names), set(map(stem, content_words(threads)))
    theirs: list[dict[str, float]] = [{} for _ in cast]
    owners = [0]
    for sentence in sentences(draft):
        owners = [who for who, member in enumerate(cast) if mentions(sentence, member.word)] or owners
        for phrase in rake(sentence, names):
            for who in owners:
                theirs[who][phrase] = scores.get(phrase, 0) + THREAD * bool(taken_up & {*map(stem, phrase.split())})
    return [sorted(phrases, key=lambda phrase: -phrases[phrase])[:KEYWORDS] for phrases in theirs]


def wish_keywords(wish: str, cast: Sequence[Character]) -> list[str]:
    """A few single words in alphabetical order: material for a page, which cannot be read as an instruction."""
    names = {word for member in cast for word in tokens(member.in_full)} | {"add"}
    return sorted(list(dict.fromkeys(word for word in content_words(wish) if word not in names))[:WISH_WORDS])
