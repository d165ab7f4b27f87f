"""What a retold page must pass before anyone hears it."""

import re
from collections import Counter
from collections.abc import Iterator

from taletorium.story.edits import Edit, prompt
from taletorium.story.screen import is_fit
from taletorium.story.words import kept_words, mentions, sentences, tokens

MOST_NEW_WORDS = 36
LEAST_KEPT = 0.85
LEAST_KEPT_WITHOUT_SOMEONE = 0.6
REPEAT_LENGTH = 4
GOODBYE = re.compile(r"\bgoodbye\b|\b(?:went|set) (?:off|home)\b")
SMALL_WORDS = frozenset("the and his her him she they them their was were had with that for all too but not".split())


def faults(edit: Edit, text: str) -> Iterator[str]:
    """Yields the name of each check that the text fails."""
    before, after = tokens(edit.draft), tokens(text)
    if not re.search(r'[.!?]"?$', text) or text.count('"') % 2 != edit.draft.count('"') % 2:
        yield "unfinished"
    if len(after) > len(before) + MOST_NEW_WORDS:
        yield "long"
    loses_someone = any(mentions(edit.draft, member.word) for member in edit.gone)
    if kept_words(before, after) < len(before) * (LEAST_KEPT_WITHOUT_SOMEONE if loses_someone else LEAST_KEPT):
        yield "strayed"
    if not all(mentions(text, word) for word in _required_words(edit)):
        yield "missing"
    if edit.wish and not _grants(edit, after):
        yield "wish"
    if any(mentions(text, member.word) for member in edit.gone):
        yield "gone"
    if _names(text) - set(re.findall(r"\w+", prompt(edit))):
        yield "stranger"
    if _repeats(after) - _repeats(before):
        yield "repeat"
    if _echoes(text) - _echoes(edit.draft):
        yield "echo"
    if not edit.leaving and len(GOODBYE.findall(text)) > len(GOODBYE.findall(edit.draft)):
        yield "goodbye"
    if not is_fit(text):
        yield "unfit"


def _required_words(edit: Edit) -> list[str]:
    present = [member for member in edit.cast if mentions(edit.draft, member.word)]
    introduced = [member.kind for member in edit.cast if edit.is_opening and mentions(edit.draft, member.kind)]
    introduced += [member.kind for member in edit.joining if edit.is_opening]
    return [*edit.drawn, *introduced, *(member.word for member in (*present, *edit.joining, *edit.leaving))]


def _grants(edit: Edit, words: list[str]) -> bool:
    """The page has gained one of the wish's longer words, in any form."""
    gained = Counter(word[:3] for word in words) - Counter(word[:3] for word in tokens(edit.draft))
    asked = [
        word for word in tokens(edit.wish) if len(word) > 2 and word not in ("make", "the", "let", "add", "should")
    ]
    return not asked or any(word[:3] in gained for word in asked)


def _names(text: str) -> set[str]:
    """Capitalised words that do not start a sentence or a speech."""
    return {name for sentence in sentences(text) for name in re.findall(r"(?<=[a-z] )[A-Z]\w+", sentence)}


def _repeats(words: list[str]) -> Counter[tuple[str, ...]]:
    runs = Counter(tuple(words[start : start + REPEAT_LENGTH]) for start in range(len(words) - REPEAT_LENGTH + 1))
    return runs - Counter(set(runs))


def _echoes(text: str) -> set[str]:
    """Words that a sentence uses twice: 'She had a house in the house' is how a small model runs out of ideas."""
    counts = [Counter(word for word in tokens(sentence) if len(word) > 2) for sentence in sentences(text)]
    return {word for count in counts for word, times in count.items() if times > 1} - SMALL_WORDS
