"""The words that a page's setting is painted from. There are only so many, however long the pages and the tale."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from taletorium.render.backdrop import shown_setting
from taletorium.render.setting.labels import PAINTED_AS
from taletorium.v1.page_pb2 import Page, Setting

PAGES_READ = 5
ASPECTS = ("place", "time", "weather")
SENTENCE_CHARACTERS = 150
PAGE_CHARACTERS, PAGE_SENTENCES = 220, 5
PLAIN_SENTENCES = {"place": "They were in the {}.", "time": "It was {}.", "weather": "There was {}."}
IRREGULAR_SENTENCES = {
    ("place", "snow"): "They were in the Arctic.",
    ("place", "underwater"): "They were underwater.",
    ("place", "moon"): "They were on the moon.",
    ("weather", "clear"): "The sky was clear.",
}

_SENTENCE = re.compile(r"""\S.*?(?:[.!?]+["”’']?(?=\s+[^a-z\s])|\Z)""", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    text: str
    sets: frozenset[str] = frozenset()  # the aspects of which this is the latest word
    is_earlier: bool = False  # it comes from before the pages that are read


def passages_of(earlier_texts: Sequence[str], page: Page) -> list[Passage]:
    """The tale's words, then a plain sentence for each aspect that the doodled page shows, so that the two agree."""
    shown = shown_setting(page)
    values = {aspect: PAINTED_AS.get(value, value) for aspect in ASPECTS if (value := getattr(shown, aspect))}
    plain = [Passage(_plain_sentence(aspect, value), frozenset([aspect])) for aspect, value in values.items()]
    return [*choose_passages([*earlier_texts, page.text], {}), *plain]


def _plain_sentence(aspect: str, value: str) -> str:
    return IRREGULAR_SENTENCES.get((aspect, value)) or PLAIN_SENTENCES[aspect].format(value)


def sentences_of(setting: Setting) -> dict[str, str]:
    return {aspect: sentence for aspect in ASPECTS if (sentence := getattr(setting, f"{aspect}_sentence"))}


def choose_passages(texts: Sequence[str], told: Mapping[str, str]) -> list[Passage]:
    """In the story's order: the end of each of the last pages, and the sentence that last `told` each aspect."""
    unmet = {sentence: frozenset(a for a in told if told[a] == sentence) for sentence in told.values()}
    passages: list[Passage] = []
    for text in reversed(texts[-PAGES_READ:]):
        met = {(text.rfind(one), text.rfind(one) + len(one)): unmet.pop(one) for one in list(unmet) if one in text}
        spans = sorted([*met, *_closing_spans(text, but=list(met))])
        passages[:0] = [Passage(_cut(text[start:end]), met.get((start, end), frozenset())) for start, end in spans]
    earlier = [Passage(_cut(sentence), aspects, is_earlier=True) for sentence, aspects in unmet.items()]
    return [*earlier, *passages] or [Passage("")]


def split_sentences(text: str) -> list[str]:
    return [_cut(sentence) for sentence in _SENTENCE.findall(text)]


def _closing_spans(text: str, but: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    room = PAGE_CHARACTERS
    for match in reversed(list(_SENTENCE.finditer(text))[-PAGE_SENTENCES:]):
        room -= min(len(match[0]), SENTENCE_CHARACTERS)
        if room >= 0 and not any(start < match.end() and match.start() < end for start, end in but):
            yield match.span()


def _cut(sentence: str) -> str:
    return sentence.strip()[:SENTENCE_CHARACTERS]
