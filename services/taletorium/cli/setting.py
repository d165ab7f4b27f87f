"""Trains and scores render's setting GAN, whose stories come from story's library and are read by graph."""

import pickle
import re
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

from tqdm import tqdm

from taletorium.graph.memory import Memory
from taletorium.graph.reader import read_page
from taletorium.graph.words import PLACES, TIMES, WEATHERS
from taletorium.render.setting.evaluate import TEST_TALES, Case, evaluate, labelled_tales
from taletorium.render.setting.labels import PAINTED_AS
from taletorium.render.setting.passages import ASPECTS, choose_passages, passages_of, sentences_of, split_sentences
from taletorium.render.setting.stories import Sentence, Tale, write_sentences
from taletorium.render.setting.train import train
from taletorium.story.plots import load_plots
from taletorium.v1 import page_pb2

LIBRARY_TALES, WRITTEN_SENTENCES = 600, 30_000
VOCABULARIES = {"place": PLACES, "time": TIMES, "weather": WEATHERS}

_MARKUP = re.compile(r"\{\w+: |[][{}]")


def train_setting(out: Path, work: Path, minutes: float) -> None:
    tales = _read_library(work / "library.pickle")
    train(tales, write_sentences(WRITTEN_SENTENCES, tales, Random(0)), out, work, minutes)


def evaluate_setting(weights: Path) -> dict[str, float]:
    return evaluate(read_labelled_pages(TEST_TALES), weights)


def _read_library(path: Path) -> list[Tale]:
    if not path.exists():
        plots = Random(0).sample([plot for plot in load_plots().values() if not plot.slot], LIBRARY_TALES)
        tales = [_read_tale(plot.pages) for plot in tqdm(plots, "library", disable=None)]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(tales))
    return list(pickle.loads(path.read_bytes()))


def _read_tale(pages: tuple[str, ...]) -> Tale:
    memory = Memory()
    return [[_read_sentence(text, memory) for text in split_sentences(_MARKUP.sub("", page))] for page in pages]


def _read_sentence(text: str, memory: Memory) -> Sentence:
    memory.setting = replace(memory.setting, place_sentence="", time_sentence="", weather_sentence="")
    read_page(text, memory)
    setting = asdict(memory.setting)
    noticed = [aspect for aspect in ASPECTS if setting[f"{aspect}_sentence"]]
    tells = {aspect: PAINTED_AS.get(setting[aspect], setting[aspect]) for aspect in noticed}
    words = {
        aspect: word
        for aspect in noticed
        for word in re.findall(r"\w+", text)
        if VOCABULARIES[aspect].get(word) == setting[aspect]
    }
    return Sentence(text, tells, noticed, words)


def read_labelled_pages(path: Path) -> list[Case]:
    cases = []
    for number, tale in enumerate(labelled_tales(path)):
        memory, texts = Memory(), [text for text, _ in tale]
        for count, (text, label) in enumerate(tale):
            read_page(text, memory)
            page = page_pb2.Page(text=text, setting=page_pb2.Setting(**asdict(memory.setting)))
            own_words = choose_passages(texts[: count + 1], sentences_of(page.setting))
            cases.append(Case(own_words, passages_of(texts[:count], page), number, label))
    return cases
