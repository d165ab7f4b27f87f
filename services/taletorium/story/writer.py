"""Retells a draft: a plan in, sentences out. What fails the checks is written again."""

import re
from dataclasses import dataclass, replace

from taletorium.shared.seeds import derive_seed
from taletorium.story.checks import faults
from taletorium.story.edits import Edit, plain_retelling, prompt
from taletorium.story.language_model import LanguageModel
from taletorium.story.plots import known_names
from taletorium.story.words import mentions

TEMPERATURES = (0.3, 0.8, 1.2)
"""One for each try."""


@dataclass(frozen=True)
class Retelling:
    text: str
    tries: int
    is_plain: bool
    """Whether every try failed, so that code wrote it."""


class Writer:
    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    def retell(self, edit: Edit, seed: int) -> Retelling:
        stage_names = _stage_names(edit)
        real_names = {stage: real for real, stage in stage_names.items()}
        asked, draft = _renamed(prompt(edit), stage_names), _renamed(edit.draft, stage_names)
        for tries, temperature in enumerate(TEMPERATURES, 1):
            text = _renamed(self._model.retell(asked, draft, derive_seed(seed, tries), temperature), real_names)
            if not any(faults(edit, text)):
                return Retelling(text, tries, is_plain=False)
        return Retelling(plain_retelling(edit), len(TEMPERATURES), is_plain=True)

    def write_paragraph(self, passes: list[Edit], seed: int) -> list[Retelling]:
        """Each pass retells what the one before it wrote. The last one's text is the paragraph."""
        retellings: list[Retelling] = []
        for number, edit in enumerate(passes):
            draft = retellings[-1].text if retellings else edit.draft
            retellings.append(self.retell(replace(edit, draft=draft), derive_seed(seed, number)))
        return retellings


def _stage_names(edit: Edit) -> dict[str, str]:
    """The model works with names that it has learnt, so that it cannot misspell a child's own."""
    text = prompt(edit)
    names: dict[str, str] = {}
    for member in (*edit.cast, *edit.gone):
        if member.name and member.name not in known_names():
            free = (n for n, its in known_names().items() if its == (member.pronoun or its) and not mentions(text, n))
            names[member.name] = next(name for name in free if name not in names.values())
    return names


def _renamed(text: str, names: dict[str, str]) -> str:
    if not names:
        return text
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda match: names[match[0]], text)
