"""Every network that can run on a GPU, on fixed inputs and on whichever device this process has."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from io import BytesIO
from random import Random

import numpy as np
import torch
from numpy.typing import ArrayLike
from PIL import Image
from tokenizers import Tokenizer

from taletorium.layout.compose import compose
from taletorium.layout.modifier import Modifier
from taletorium.layout.network import Proposer
from taletorium.layout.scene import Box, Item, Link, Scene
from taletorium.render.gan.network import Generator, Stories
from taletorium.render.painting.painter import Painter
from taletorium.render.setting import painter as setting
from taletorium.render.setting.passages import passages_of
from taletorium.render.setting.words import as_stories, word_features
from taletorium.shared.catalogue import CATEGORIES, built_as
from taletorium.shared.clip import ClipImageEncoder, text_encoder
from taletorium.shared.devices import best_device
from taletorium.shared.encoders import sentence_encoder
from taletorium.shared.layout_words import LAYOUT_WORDS
from taletorium.shared.pretrained import hub_folder
from taletorium.shared.training import load_weights
from taletorium.sketch import service as sketch
from taletorium.sketch.decoder import GRID, StrokeDecoder
from taletorium.sketch.doodler import Doodler, Order
from taletorium.sketch.guesser import Guesser, Question
from taletorium.sketch.styles import STYLES
from taletorium.story import language_model as writer
from taletorium.story.screen import Screen
from taletorium.v1 import page_pb2
from taletorium.v1.render_pb2 import PaintPageRequest
from work import CASES, story_pages

LEARNED = [category for category in CATEGORIES if not built_as("", category)]
PLACEABLE = sorted({*CATEGORIES} & {*LAYOUT_WORDS})


def scene(seed: int) -> Scene:
    items = [Item(word, word, word) for word in Random(seed).sample(PLACEABLE, 6)]
    return Scene(items, [Link(0, "on", 1), Link(2, "above", 3), Link(4, "in", 5)], seed)


def order(seed: int) -> Order:
    return Order(Random(seed).choice(LEARNED), seed=seed)


class Networks:
    def __init__(self) -> None:
        self._proposer, self._painter = Proposer(), Painter()
        self._doodler, self._guesser = Doodler(sketch.WEIGHTS), Guesser(sketch.WEIGHTS)
        self._texts = story_pages(4)
        self._settings, self._passages = setting.SettingPainter(), passages_of(self._texts[1:], self._request(0).page)

    @torch.inference_mode()
    def outputs(self) -> Iterator[tuple[str, ArrayLike]]:
        """The inputs come from seeds, and none from another network."""
        wishes, scenes = [case.wish for case in CASES], [scene(seed) for seed in range(8)]
        yield "Writer", self._next_tokens()
        yield "Screen", Screen().chances([*wishes, "nobody likes you", "the wolf ate them all"])
        yield "MiniLM", sentence_encoder().encode(wishes)
        yield "CLIP, text", text_encoder().encode(wishes)
        yield "CLIP, words", text_encoder().words(self._texts)[0]
        yield "CLIP, image", ClipImageEncoder().encode(Image.effect_mandelbrot((224, 224), (-2, -1.5, 1, 1.5), 50))
        yield "Layout", self._proposer.propose(scenes)
        boxes = Box(0.3, 0.2, 0.5, 0.5), Box(0.2, 0.5, 0.7, 0.9)
        pairs = [(replace(s.items[0], box=boxes[0]), replace(s.items[1], box=boxes[1])) for s in scenes]
        yield "Modifier", [list(chances.values()) for chances in Modifier().chances(pairs)]
        yield "Stroke decoder", self._next_points()
        answers = self._guesser.guess([self._question(seed) for seed in range(8)])
        yield "Recogniser", [[chance for _, chance in answer.guesses] for answer in answers]
        yield "Story GAN", self._settings.maps(self._passages, 0)
        yield "A whole painting", np.asarray(Image.open(BytesIO(self._paint(self._request(0)))))

    def jobs(self, batch: int) -> Iterator[tuple[str, int, Callable[[], object]]]:
        """Each has a name, and does so many things at a call. Drawing and searching gain nothing by a batch."""
        scenes, orders, few = [scene(n) for n in range(batch)], [order(n) for n in range(batch)], min(batch, 16)
        styles, questions = Random(0).choices(STYLES, k=batch), [self._question(n) for n in range(batch)]
        load_weights(generator := Generator(setting.CONFIG).to(best_device()), setting.WEIGHTS)
        words, mask = as_stories([self._passages], word_features).to(best_device())
        stories = Stories(words.float().repeat(batch, 1, 1, 1), mask.repeat(batch, 1, 1))
        requests = [self._request(seed) for seed in range(few)]
        yield "Layouts, by the network alone", batch, lambda: self._proposer.propose(scenes)
        yield "Layouts, refined", few, lambda: list(map(compose, scenes, self._proposer.propose(scenes[:few])))
        yield (
            "Doodles, by the network alone",
            batch,
            lambda: self._doodler.decode(styles, [np.random.default_rng(0)] * batch),
        )
        yield "Doodles, smoothed", batch, lambda: self._doodler.draw(orders)
        yield "Guesses", batch, lambda: self._guesser.guess(questions)
        yield "Settings, by the GAN alone", batch, lambda: self._generate(generator, stories)
        yield "Paintings, whole", few, lambda: list(map(self._paint, requests))

    @torch.inference_mode()
    def _generate(self, generator: Generator, stories: Stories) -> object:
        noise = torch.from_numpy(setting.draw_noise(np.random.default_rng(0), len(stories.words)))
        return generator(stories, setting.story_noise(stories, noise), last_only=True).frames.cpu()

    def _next_tokens(self) -> ArrayLike:
        folder = hub_folder(writer.BASE_MODEL, *writer.BASE_FILES)
        network = writer.load_network(folder, writer.WEIGHTS / writer.ADAPTER_FILE)
        tokens = Tokenizer.from_file(str(folder / "tokenizer.json")).encode(self._texts[0]).ids
        logits: torch.Tensor = network(
            torch.tensor(tokens, device=best_device()), 0, network.empty_cache(len(tokens)), 16
        )
        return logits.log_softmax(1).cpu()

    def _next_points(self) -> ArrayLike:
        """Given the points before, since one sample that differs would change all that follow it."""
        load_weights(decoder := StrokeDecoder().to(best_device()), sketch.WEIGHTS / "decoder.safetensors")
        points = torch.tensor(np.random.default_rng(0).integers(0, (GRID, GRID, 2), (8, 32, 3)), device=best_device())
        return torch.cat(decoder(torch.arange(8, device=best_device()), points, points[..., 0]), 2).cpu()

    def _question(self, seed: int) -> Question:
        return Question(list(np.random.default_rng(seed).normal(size=(5, 10, 2)).cumsum(1)))

    def _request(self, seed: int) -> PaintPageRequest:
        """Of figures, which are built from parts and so are the same on any device."""
        page = page_pb2.Page(number=1, text=self._texts[seed % len(self._texts)])
        for place, kind in enumerate(("girl", "wizard", "queen", "pirate")):
            doodle = sketch.on_grid(self._doodler.draw([Order("person", kind, seed)])[0])
            box = page_pb2.Box(x0=place / 4, y0=0.5, x1=place / 4 + 0.2, y1=0.9)
            page.nodes.add(kind=kind, name=kind, category="person", strokes=doodle.strokes, box=box, weight=1)
        return PaintPageRequest(page=page, seed=seed)

    def _paint(self, request: PaintPageRequest) -> bytes:
        return self._painter.paint(request, pause=lambda: None).png
