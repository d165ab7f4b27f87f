"""Training stories: the library's tales, with sentences from a grammar put in to vary their settings."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from taletorium.render.setting.labels import VALUES, Label
from taletorium.render.setting.passages import SENTENCE_CHARACTERS, Passage, choose_passages

WORDINGS = Path(__file__).parent / "data" / "wordings.toml"
UNTOUCHED_SHARE, BORROWED_SHARE = 0.2, 0.3
NOTICED_SHARE = 0.8  # the GAN must also read what the graph service misses

_CHOICE, _SLOT = re.compile(r"\(([^()]*)\)"), re.compile(r"\{(~?)(\w+)\}")
_PLAIN = re.compile(r"[A-Z][\w ']{8,70}\.")
_MENTIONS = {
    "~noun": "forest|sea|moon|space|room|cave|castle|river|garden|kitchen|mountain|hill|beach|town|pond|school|"
    "shop|farm",
    "~fall": "rain|snow|wind|storm|thunder|fog",
    "~part": "morning|evening|night",
}
_SWAPPED = {
    "place": ("noun", r"\w+"),
    "time": ("part", "morning|day|afternoon|evening|night"),
    "weather": ("fair", "sunny|rainy|snowy|windy|stormy|foggy|misty"),
}
_SUNSHINE = re.compile(r"\bsun(ny|shine|light)?\b")


@dataclass
class Sentence:
    text: str
    tells: dict[str, str] = field(default_factory=dict)  # the value that it gives each aspect
    noticed: list[str] = field(default_factory=list)  # the aspects that the graph service carries it forward for
    words: dict[str, str] = field(default_factory=dict)  # the word that gives each aspect, where that is known


Tale = list[list[Sentence]]


def write_sentences(count: int, tales: Sequence[Tale], random: Random) -> list[Sentence]:
    """From the grammar, and from the tales' own sentences with another place, time or weather put in."""
    grammar = tomllib.loads(WORDINGS.read_text(encoding="utf-8"))
    aspect_of = {slot: aspect for aspect in VALUES for slot in grammar[aspect]}
    library = [sentence for tale in tales for page in tale for sentence in page]
    grammar["words"]["aside"] = [
        sentence.text[0].lower() + sentence.text[1:-1]
        for sentence in library
        if not sentence.tells and _PLAIN.fullmatch(sentence.text)
    ]
    borrowed = [template for sentence in library if (template := _as_template(sentence))] or grammar["sentences"]

    def expand(template: str, tells: dict[str, str]) -> str:
        def fill(slot: re.Match[str]) -> str:
            is_idle, name = slot.groups()
            if name in grammar["words"]:
                return expand(random.choice(grammar["words"][name]), tells)
            aspect = aspect_of[name]
            value = random.choice(VALUES[aspect])
            if not is_idle:
                tells[aspect] = value
            return expand(random.choice(grammar[aspect][name][value]), tells)

        return _SLOT.sub(fill, _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), template))

    sentences: list[Sentence] = []
    while len(sentences) < count:
        tells: dict[str, str] = {}
        template = random.choice(borrowed if random.random() < BORROWED_SHARE else grammar["sentences"])
        text = re.sub(r"\ba (?=[aeiou])", "an ", expand(template, tells))
        if len(text) <= SENTENCE_CHARACTERS:
            sentences.append(Sentence(re.sub(r"\w", lambda first: first[0].upper(), text, count=1), tells))
    return sentences


def _as_template(sentence: Sentence) -> str:
    """With a slot for each word that names a setting. It is empty if there is none, or one cannot be swapped."""
    template = sentence.text
    for aspect, word in sentence.words.items():
        slot, pattern = _SWAPPED[aspect]
        template, count = re.subn(rf"\b{re.escape(word)}\b", f"{{{slot}}}", template)
        if count != 1 or not re.fullmatch(pattern, word) or sentence.tells[aspect] in ("underwater", "clear"):
            return ""
    for slot, words in _MENTIONS.items():  # those that set nothing, as in "there was no room"
        template = re.sub(rf"\b({words})\b", f"{{{slot}}}", template)
    return template if template != sentence.text and sentence.words.keys() == sentence.tells.keys() else ""


def draw_story(tales: Sequence[Tale], written: Sequence[Sentence], random: Random) -> tuple[list[Passage], list[Label]]:
    """A tale up to one of its pages, as the painter would be given it, and the setting after each passage."""
    tale = random.choice(tales)
    pages = [list(page) for page in tale[: random.randint(1, len(tale))]]
    if random.random() > UNTOUCHED_SHARE:
        pages = [page[: random.randint(0, len(page))] if random.random() < 0.5 else page for page in pages]
        for sentence in random.choices(written, k=random.randint(1, 3 + len(pages) // 2)):
            page = random.choice(pages)
            noticed = [aspect for aspect in sentence.tells if random.random() < NOTICED_SHARE]
            page.insert(random.randint(0, len(page)), replace(sentence, noticed=noticed))
    sentences = {sentence.text: sentence for page in pages for sentence in page}
    told = {aspect: sentence.text for page in pages for sentence in page for aspect in sentence.noticed}
    passages = choose_passages([" ".join(sentence.text for sentence in page) for page in pages], told)
    label, labels = Label(), []
    for passage in passages:
        tells = sentences.get(passage.text, Sentence("")).tells
        if passage.is_earlier:  # these come in no order, so each speaks only for what no other has taken over
            tells = {aspect: value for aspect, value in tells.items() if aspect in passage.sets or aspect not in told}
        elif label.time == "night" and tells.get("weather") == "clear" and _SUNSHINE.search(passage.text):
            label = label._replace(time="day")
        labels.append(label := label._replace(**tells))
    return passages, labels
