"""Finds the titles of songs, games and books, and what signs say. These are neither speech nor things on the page."""

import re
from collections.abc import Iterator

from spacy.lang.en.stop_words import STOP_WORDS

from taletorium.graph.words import GRAMMAR, NOUNS

_QUOTED = re.compile(r'"[^"“”]+"|“[^"“”]+”|(?<!\w)[\'‘]\w(?:[^\'‘’]|(?<=\w)[\'’](?=\w))*[\'’](?!\w)')
_WORKS = "|".join(sorted(NOUNS["works"]))
_CAPITALISED = r"[A-Z][\w'’-]*"
_UNQUOTED = re.compile(  # a book called How to Make Anything
    rf"\b(?:{_WORKS}),? (?:was |is )?(?:called|named|titled) "
    rf"({_CAPITALISED}(?: (?:(?:a|an|the|of|to|in|on|for) )*{_CAPITALISED})*)"
)
_LETTERING = re.compile(  # a sign that said NO DOGS
    r"(?:[a-z]:|\b(?:said|says|saying|read|reads|spelled|spelt|wrote|painted),?) ([A-Z]{2,}(?:(?:,? |['’-])[A-Z]+)*)\b"
)
_BEFORE_A_TITLE = ("called", "named", "sang", "sing", "that")  # even beside a verb of speaking
_IRREGULAR_SPEECH = ("said", "says", "quoth", "cried", "replied", "thought")
_NEAR = 4  # words


def find_titles(text: str) -> Iterator[tuple[int, int]]:
    """No two overlap."""
    quoted = (one for one in _QUOTED.finditer(text) if _is_title(one[0][1:-1], text[: one.start()], text[one.end() :]))
    bare = (match.span(1) for pattern in (_UNQUOTED, _LETTERING) for match in pattern.finditer(text))
    reached = 0
    for start, end in sorted([*(match.span() for match in quoted), *bare]):
        if start >= reached:
            reached = end
            yield start, end


def is_speech_verb(word: str) -> bool:
    stem = word.removesuffix("ed")
    return word.lower() in _IRREGULAR_SPEECH or (
        stem != word and not GRAMMAR["speaking"].isdisjoint((stem, stem + "e"))
    )


def _is_title(words: str, before: str, after: str) -> bool:
    """It stands in a sentence as a noun does, and nobody says it: They played "The Lost Moon" until dark."""
    is_a_sentence = not words[-1].isalnum()
    if is_a_sentence and not _is_in_title_case(words):
        return False
    earlier = re.split(r"[^\w\s'’-]", before)[-1].split()[-_NEAR:]
    later = re.split(r"[.!?\"“”]", after)[0].replace(",", " ").split()[:_NEAR]
    if earlier and earlier[-1] in _BEFORE_A_TITLE:
        return True
    is_in_a_sentence = bool(earlier) or (bool(later) and later[0].islower())
    is_said = any(map(is_speech_verb, earlier or later)) or later[:1] == ["sang"]
    return is_in_a_sentence and not is_said


def _is_in_title_case(words: str) -> bool:
    later = re.findall(r"\w[\w'’]*", words)[1:]
    return any(word.istitle() for word in later) and all(word[0].isupper() or word in STOP_WORDS for word in later)
