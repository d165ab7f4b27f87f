"""The embedded writer: the small model grants a wish in a sentence or two. What fails the checks is written again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from taletorium.shared.seeds import derive_seed
from taletorium.story.asides import Task
from taletorium.story.checks import echoes, faults
from taletorium.story.language_model import LanguageModel
from taletorium.story.plots import library_words
from taletorium.story.screen import Screen
from taletorium.story.words import capitalized, content_words, mend_articles, mentions, sentences, tokens

TEMPERATURES = (0.05, 0.7, 1.2)
"""One for each try."""
MOST_TOKENS = 56
GRANTED_SHARE = 0.5
MOST_WISH_WORDS = 4
DENIAL = re.compile(r"(?i)\b(?:not?|never|nobody|nothing|stop\w*|(?:do|ca|wo|is)nt|cannot)\b|n't")


@dataclass(frozen=True)
class Written:
    text: str
    tries: int
    is_plain: bool
    """Whether every try failed, so that code wrote it."""


def prompt(wish: str) -> str:
    """The model sees no page: with one, it wove in more, and more of it was nonsense."""
    return f"Wish: {wish}\nTale:"


class Writer:
    def __init__(self, model: LanguageModel, screen: Screen) -> None:
        self._model, self._screen = model, screen

    def write(self, task: Task, absent: Sequence[str], seed: int) -> Written:
        for tries, temperature in enumerate(TEMPERATURES, 1):
            staged = self._model.line(prompt(task.wish), derive_seed(seed, tries), temperature, MOST_TOKENS).strip()
            staged = mend_articles(staged, set(re.findall(r"\b[Aa]n? ([a-z]+)", staged)))
            if not task.drawn:  # a line before it has already said when
                staged = capitalized(
                    re.sub(r"^(?:(?:Just|And) then|Then|Suddenly|All at once|At that moment),? ", "", staged)
                )
            text = task.stage.fill(staged)
            if not any(grant_faults(task, staged, absent)) and self._screen.fit([text])[0]:
                return Written(text, tries, is_plain=False)
        return Written(task.plain, len(TEMPERATURES), is_plain=True)


def grant_faults(task: Task, staged: str, absent: Sequence[str]) -> Iterator[str]:
    """`staged` is the model's own text, with stand-ins for the cast."""
    parts, text = sentences(staged) or [""], task.stage.fill(staged)
    for number, sentence in enumerate(parts):
        yield from faults(sentence, " ".join(parts[:number]), f"Max {task.wish}", ())
        if echoes(sentence) and not echoes(task.wish):
            yield "echo"
    if re.search(r"\bKit\b", staged) or (
        not task.stage.players["Zoe"] and re.search(r"\b(?:Zoe|[Ss]he|[Hh]er)\b", staged)
    ):
        yield "stranger"
    if not set(tokens(staged)) - set(tokens(task.wish)) <= library_words():
        yield "unknown word"
    if DENIAL.search(parts[0].partition(",")[0]) and not DENIAL.search(task.wish):
        yield "denied"
    if any(mentions(text, word) for word in absent):
        yield "gone"
    if not (mentions(text, task.drawn) if task.drawn else _grants(task.wish, staged)):
        yield "missing"


def _grants(wish: str, text: str) -> bool:
    """It has half of the wish's words, going by how they begin, since children misspell."""
    asked = {word[:3] for word in content_words(wish) if word not in ("add", "max", "zoe")}
    return len(asked & {word[:3] for word in tokens(text)}) >= GRANTED_SHARE * min(len(asked), MOST_WISH_WORDS)
