"""Parses a page. spaCy learned from news, so it is shown a plainer text, and each token remembers the page's own.

Names and unusual nouns are swapped for ordinary ones, "said the fox" becomes "the fox said", and each quotation is
lifted out of its sentence and parsed after it.
"""

from collections.abc import Iterator, Mapping
from itertools import groupby

from spacy.language import Language
from spacy.tokens import Doc

from taletorium.graph.names import mark_names
from taletorium.graph.repairs import repair
from taletorium.graph.titles import is_speech_verb
from taletorium.graph.tokens import Word, split_words

_FULL_STOPS = (".", "!", "?", "...")
_NOUN_PHRASE_TAGS = ("DT", "PRP$", "JJ", "JJS", "JJR", "CD", "POS", "HYPH", "NN", "NNS", "NNP")


def parse(nlp: Language, text: str, known_names: Mapping[str, str], known_kinds: frozenset[str]) -> Doc:
    words = mark_names(split_words(nlp, text, known_names, sorted(known_kinds)), known_names, known_kinds)
    sentences = list(_sentences(words))
    shown = [word for sentence in sentences for word in sentence]
    starts: list[bool | int | None] = [index == 0 for sentence in sentences for index in range(len(sentence))]
    doc = nlp(Doc(nlp.vocab, [word.shown for word in shown], sent_starts=starts))
    doc.user_data["words"], doc.user_data["text"] = shown, text
    repair(doc)
    return doc


def _sentences(words: list[Word]) -> Iterator[list[Word]]:
    """Each sentence of narration, and then the sentences that are spoken in it."""
    runs = [list(run) for _, run in groupby(words, key=lambda word: word.speech)]
    narration: list[Word] = []
    spoken: list[list[Word]] = []
    for number, run in enumerate(runs):
        if run[0].speech:
            spoken += _split(run)
            after = runs[number + 1] if number + 1 < len(runs) else []
            if run[-1].shown in _FULL_STOPS and not _continues(after):
                yield from _in_order(narration, spoken)
                narration, spoken = [], []
            continue
        for index, piece in enumerate(_split(run)):
            opening = int(piece[0].shown == "Then" and len(piece) > 2)  # "Then answered the fox"
            is_inverted = (number and not index) or is_speech_verb(piece[opening].shown)
            narration += [*piece[:opening], *_uninvert(piece[opening:])] if is_inverted else piece
            if piece[-1].shown in _FULL_STOPS:
                yield from _in_order(narration, spoken)
                narration, spoken = [], []
    yield from _in_order(narration, spoken)


def _in_order(narration: list[Word], spoken: list[list[Word]]) -> list[list[Word]]:
    for sentence in spoken:
        sentence[0].is_lifted = bool(narration)
    return [narration, *spoken] if narration else spoken


def _split(words: list[Word]) -> list[list[Word]]:
    """A semicolon ends a sentence too: old tales chain whole clauses with it."""
    sentences: list[list[Word]] = [[]]
    for word in words:
        if sentences[-1] and sentences[-1][-1].shown in _FULL_STOPS and word.shown[0].isalnum():
            sentences.append([])
        if word.shown == ";":
            word.shown = "."
        sentences[-1].append(word)
    return sentences


def _continues(after: list[Word]) -> bool:
    """Whether what follows a quotation says who spoke it: "Help!" cried Pip. "Help!" Pip cried."""
    if not after or after[0].speech:
        return False
    is_named_speaker = bool(after[0].name) and len(after) > 1 and is_speech_verb(after[1].shown)
    return is_named_speaker or after[0].shown[0].islower()


def _uninvert(words: list[Word]) -> list[Word]:
    """ "Said the old fox" becomes "the old fox said"."""
    verb = words[0]
    if verb.shown.lower() in ("said", "says", "quoth", "thought"):
        verb.shown = "said"
    if not (is_speech_verb(verb.shown) or verb.tag in ("VBD", "VBZ", "VBN")):
        return words
    end = 1
    while end < len(words) and (words[end].tag in _NOUN_PHRASE_TAGS or (end == 1 and words[end].tag == "PRP")):
        is_complete = words[end - 1].tag in ("NN", "NNS", "NNP", "PRP") and end > 1
        if is_complete and not words[end].tag.startswith(("NN", "POS", "HYPH")):
            break
        end += 1
    return [*words[1:end], verb, *words[end:]]
