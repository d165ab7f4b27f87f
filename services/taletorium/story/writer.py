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
MOST_OWN_WORDS = 2
CONNECTIVE = re.compile(r"^(?:(?:Just|And) then|Then|Suddenly|All at once|At that moment|Pop!|Whoosh!),? ")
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
            for staged in self._model.line(prompt(task.wish), derive_seed(seed, tries), temperature, MOST_TOKENS):
                if _has_all(staged, task):
                    break
            staged = _trimmed(mend_articles(staged.strip(), set(re.findall(r"\b[Aa]n? ([a-z]+)", staged))), task)
            text = task.stage.fill(staged)
            if not any(grant_faults(task, staged, absent)) and self._screen.fit([text])[0]:
                return Written(text, tries, is_plain=False)
        return Written(task.plain, len(TEMPERATURES), is_plain=True)


def _trimmed(staged: str, task: Task) -> str:
    """What the model adds once a wish is granted is its likeliest nonsense, so it is cut."""
    staged = capitalized(CONNECTIVE.sub("", staged))  # the line before it has already said when
    if task.drawn:
        return staged
    for grant in _openings(staged):
        if _granted(task.wish, grant) == _granted(task.wish, staged):
            return re.sub(",$", ".", grant)
    return staged


def _has_all(staged: str, task: Task) -> bool:
    """Whether all that the model might still write would be cut."""
    grants = _openings(staged.strip())
    return not task.drawn and any(_granted(task.wish, grant) == _asked(task.wish) for grant in grants)


def _openings(staged: str) -> Iterator[str]:
    """The text up to the end of each clause that could end it."""
    for end in re.finditer(r'[.!?]"?(?= |$)|,(?= (?:and|but|so|until|which|just|with) )', staged):
        opening = staged[: end.end()]
        if opening.count('"') % 2 == 0 and " " in opening:
            yield opening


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
    if bool(DENIAL.search(parts[0].partition(",")[0])) != bool(DENIAL.search(task.wish)):
        yield "denied"
    if any(mentions(text, word) for word in absent):
        yield "gone"
    if not (mentions(text, task.drawn) if task.drawn else _grants(task.wish, staged)):
        yield "missing"


def _grants(wish: str, text: str) -> bool:
    """It has half of the wish's words, and few of its own."""
    own = {word[:3] for word in content_words(sentences(text)[0])} - _asked(wish) - {"max", "zoe"} if text else set()
    return (
        len(_granted(wish, text)) >= GRANTED_SHARE * min(len(_asked(wish)), MOST_WISH_WORDS)
        and len(own) <= MOST_OWN_WORDS
    )


def _granted(wish: str, text: str) -> set[str]:
    return _asked(wish) & {word[:3] for word in tokens(text)}


def _asked(wish: str) -> set[str]:
    """How its words begin, since children misspell."""
    return {word[:3] for word in content_words(wish) if word not in ("add", "max", "zoe")}
