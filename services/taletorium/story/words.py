"""Small facts of English that the recaster, the planner and the checks share."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from taletorium.shared.inflection import ENGLISH
from taletorium.shared.lexicon import singular

_LISTS = tomllib.loads((Path(__file__).parent / "data/words.toml").read_text(encoding="utf-8"))
STOP_WORDS = frozenset(_LISTS["stop"].split())
MEASURES = {noun.replace("_", " "): measure for measure, nouns in _LISTS["measures"].items() for noun in nouns.split()}
"""For each noun that cannot be counted, what one of it comes in."""
_SENTENCE = re.compile(r'(?:"[^"]*"|[^"]|"(?![^"]*"))+?(?:(?<!Mr)(?<!Mrs)[.!?]+|(?<=[.!?]")|$)(?=\s+[^\sa-z]|\s*$)')


@lru_cache(maxsize=4096)
def plural(noun: str) -> str:
    return ENGLISH.plural_noun(noun)


def with_article(noun: str) -> str:
    """'an owl', but 'some scissors'."""
    last = noun.split()[-1]
    is_plural = (
        not re.search(r"(?:[su]s|is|os|\b(?:lens|gas|canvas|atlas|christmas))$", last)
        if last.endswith("s")
        else singular(last) != last
    )
    return f"some {noun}" if is_plural or last in MEASURES else ENGLISH.a(noun)


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def starts_sentence(before: str, after: str) -> bool:
    """Whether the words between these texts need a capital. Whoever has just asked or called something needs none."""
    if before.endswith(('?" ', '!" ')) and re.match(r" (?:asked|called|wailed|whispered)\b(?! that| what)", after):
        return False
    return bool(re.search(r'(?:^|\n|[.!?]"? |[ \n]"|^")\Z', before))


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def mentions(text: str, word: str) -> bool:
    """A name must match in case, so that 'Will' is not found in 'will'. A noun may be plural."""
    if word != word.lower():
        return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))
    return bool(re.search(rf"(?<!\w)(?:{re.escape(word)}|{re.escape(plural(word))})(?!\w)", text, re.IGNORECASE))


def tokens(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


@lru_cache(maxsize=32768)
def stem(word: str) -> str:
    """Enough to match "dance" with "dancing" and "snow" with "snowy"."""
    bare = re.sub(r"(?<=\w{3})(?:ing|ied|ies|ed|es|e|y|(?<!s)s)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", bare)


def content_words(text: str) -> list[str]:
    return [word for word in tokens(text) if word not in STOP_WORDS]


def sentences(text: str) -> list[str]:
    """Speech stays whole, with its speaker if they follow in lower case."""
    return [sentence.strip() for sentence in _SENTENCE.findall(text) if sentence.strip()]


def mend_articles(text: str, nouns: Iterable[str]) -> str:
    """Makes 'a' or 'an' suit each of these nouns."""
    for noun in nouns:
        ending = "n" if ENGLISH.a(noun).startswith("an ") else ""
        text = re.sub(rf"\b([Aa])n?(?= {re.escape(noun)}(?!\w))", rf"\1{ending}", text)
    return text


def swap_noun(text: str, old: str, new: str) -> str:
    """Changes a noun throughout, with its plural, its capital and its article."""
    forms = {plural(old): plural(new), old: new}

    def swapped(match: re.Match[str]) -> str:
        word = forms.get(match[0].lower(), new)
        return capitalized(word) if match[0][0].isupper() else word

    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, forms))})(?!\w)"
    return mend_articles(re.sub(pattern, swapped, text, flags=re.IGNORECASE), [new])
