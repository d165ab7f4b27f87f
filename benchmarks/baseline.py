"""The papers' pipeline from stock parts: float32, one thing at a time, and nothing kept from one page to the next.

Where the papers have no stock part, it runs Taletorium's own rules and networks, so that both do the same work.
"""

from collections.abc import Sequence
from unittest.mock import patch

import spacy
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from harness import Stopwatch
from taletorium.graph.memory import Memory
from taletorium.graph.players import CastMember
from taletorium.graph.reader import read_page
from taletorium.layout.compose import compose
from taletorium.layout.network import Proposer
from taletorium.layout.scene import Item, Link, Scene
from taletorium.shared.catalogue import CATEGORIES
from taletorium.shared.clip import ClipEncoder
from taletorium.shared.devices import best_device
from taletorium.shared.language import pipeline_folder
from taletorium.shared.layout_words import ANY_RELATION, ANY_WORD, LAYOUT_RELATIONS, LAYOUT_WORDS
from taletorium.shared.pretrained import hub_folder
from taletorium.sketch.doodler import Doodler, Order
from taletorium.sketch.service import WEIGHTS
from taletorium.story.language_model import BASE_FILES, BASE_MODEL
from taletorium.v1.page_pb2 import Node, Page


class Baseline:
    def __init__(self) -> None:
        folder = hub_folder(BASE_MODEL, *BASE_FILES)
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._writer = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).to(best_device())
        self._english, self._clip = spacy.load(pipeline_folder()), ClipEncoder()
        self._doodler, self._proposer = Doodler(WEIGHTS), Proposer()
        self.begin("A first call is slow, and Taletorium makes its own before it is ready", ["owl"])
        self.make(Page(text="The owl sat on a bench.", nodes=[Node(kind="owl", category="owl", aspect=1)]), "")

    def begin(self, title: str, cast: Sequence[str]) -> None:
        self._title, self._cast, self._last_text = title, [CastMember(kind, "", "") for kind in cast], ""
        self._memory, self._node_ids, self._kinds = Memory(), set[str](), set[str]()

    def make(self, page: Page, asked: str) -> dict[str, float]:
        """Does the work of a page that Taletorium made, and gives each stage's seconds."""
        watch = Stopwatch()
        new = [node for node in page.nodes if node.id not in self._node_ids and not node.drawn_by_child]
        with watch.timing("story"):
            self._write(f"{self._title}\n{self._last_text}\n{asked}", page.text)
        with watch.timing("graph"), patch("taletorium.graph.reader.english", lambda: self._english):
            read_page(page.text, self._memory, self._cast)
        with watch.timing("mapping"):
            for kind in {node.kind for node in new} - self._kinds:
                self._map(kind)
        with watch.timing("sketch"):
            for node in new:
                self._doodler.draw([Order(node.category, node.drawn_as or node.kind)])
        with watch.timing("layout"):
            self._arrange(page)
        self._last_text = page.text
        self._node_ids |= {node.id for node in new}
        self._kinds |= {node.kind for node in new}
        return {stage: seconds for stage, (seconds,) in watch.items()}

    def _write(self, prompt: str, text: str) -> None:
        length, given = len(self._tokenizer.encode(text)), self._tokenizer(prompt, return_tensors="pt")
        self._writer.generate(**given.to(best_device()), do_sample=True, min_new_tokens=length, max_new_tokens=length)

    def _map(self, kind: str) -> str:
        """One batch of short prompts, not padded to CLIP's 77 tokens. The paper's whole sentences would cost more."""
        vectors = self._clip.encode([f"a {word}" for word in (kind, *CATEGORIES)])
        return CATEGORIES[int((vectors[1:] @ vectors[0]).argmax())]

    def _arrange(self, page: Page) -> None:
        numbers = {node.id: number for number, node in enumerate(page.nodes)}
        items = [Item(n.kind, n.category, n.kind if n.kind in LAYOUT_WORDS else ANY_WORD, n.aspect) for n in page.nodes]
        links = [
            Link(numbers[e.subject], e.relation if e.relation in LAYOUT_RELATIONS else ANY_RELATION, numbers[e.object])
            for e in page.edges
        ]
        scene = Scene(items, links, place=page.setting.place)
        compose(scene, self._proposer.propose([scene])[0])
