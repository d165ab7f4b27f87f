"""A page from start to end: plan it, then write it."""

from dataclasses import dataclass

from taletorium.shared.seeds import derive_seed
from taletorium.story.language_model import LanguageModel
from taletorium.story.library import Library
from taletorium.story.planner import Memory, PageRequest, Planner
from taletorium.story.words import sentences
from taletorium.story.writer import Retelling, Writer


@dataclass(frozen=True)
class WrittenPage:
    sentences: list[str]
    is_ending: bool
    passes: list[Retelling]


class Storyteller:
    def __init__(self, model: LanguageModel) -> None:
        self._planner, self._writer = Planner(Library()), Writer(model)

    def write_page(self, request: PageRequest, memory: Memory) -> WrittenPage:
        """Brings `memory` up to the end of this page."""
        plan = self._planner.plan(request, memory)
        paragraphs = [
            self._writer.write_paragraph(passes, derive_seed(request.seed, number))
            for number, passes in enumerate(plan.paragraphs)
        ]
        text = " ".join([plan.lead_in, *(passes[-1].text for passes in paragraphs)])
        return WrittenPage(
            sentences(text), plan.is_ending, [retelling for passes in paragraphs for retelling in passes]
        )
